//! Signals, pipes, patches and links.

use crate::builds::LOOP;
use crate::support::Folder;

/// A phase that says when it has started, and never ends.
const ENDLESS: &str = "(defphase endless (unit) \"Spin.\" (write-file \"started\" \"\") (while t nil))";

/// Start COMMAND, send it SIGNAL once the file `started` exists, and print its exit status. Nothing may be left in
/// its temporary folder.
fn signalled(folder: &Folder, command: &str, signal: &str, then: &str) -> String {
    let script = format!(
        "rm -f started; mkdir tmp; export TMPDIR=$PWD/tmp; echo 1 | {command} > log & job=$!
         while kill -0 $job && ! test -e started; do sleep 0.05; done
         kill -{signal} $job; {then}
         status=0; wait $job || status=$?; rmdir tmp; echo $status"
    );
    folder.sh(&script).ok().trim().to_owned()
}

#[test]
fn a_signal_stops_an_analysis_at_once_and_leaves_no_file() {
    let folder = Folder::new();
    folder.write("p.f90", "read *, n\nprint *, n\nend\n").write("endless.lisp", ENDLESS);
    for (command, signal, status) in [("verify", "INT", "130"), ("verify", "TERM", "143"), ("tune", "TERM", "143")] {
        assert_eq!(
            signalled(&folder, &format!("\"$TELAIO\" {command} p.f90 --script endless.lisp"), signal, ""),
            status
        );
    }
    assert!(!folder.path("recipe.lisp").exists());
}

#[test]
fn a_signal_leaves_no_child() {
    let folder = Folder::new();
    // The reader of the pipe ends only when the child that holds it open has.
    folder.write("p/p.f90", "end\n").sh("mkfifo pipe").ok();
    let command = "\"$TELAIO\" verify p --build true --run \"exec 3<>$PWD/pipe; sleep 900 & touch $PWD/started; wait\"";
    let script = format!(
        "{command} & job=$!; exec 4< pipe; while ! test -e started; do sleep 0.05; done; kill $job; timeout 300 cat <&4"
    );
    folder.sh(&script).ok();
}

#[test]
fn an_ignored_hangup_stays_ignored() {
    let folder = Folder::new();
    let build = "touch $PWD/started; while ! test -e $PWD/sent; do sleep 0.05; done; sleep 0.2";
    let command = format!("nohup \"$TELAIO\" verify p --threads 1 --build \"{build}\" --run 'echo 1'");
    assert_eq!(signalled(folder.write("p/p.f90", "end\n"), &command, "HUP", "touch sent"), "0");
    assert!(folder.read("log").contains("verified"));
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let folder = Folder::new();
    folder.write("p.f90", "print *, 1\nend\n").write("loud.lisp", "(while t (println 1))");
    folder.sh("mkdir tmp").ok();
    for arguments in
        ["explain examples/scatter.f90", "parallelize p.f90", "verify p.f90", "run loud.lisp", "phases", "eval 1"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = folder.command(crate::support::TELAIO);
        let run = command.args(arguments.split(' ')).env("TMPDIR", folder.path("tmp")).stdout(writer).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&run.stderr), "", "{arguments}");
    }
    folder.sh("rmdir tmp").ok();
    let repl = folder.sh("yes '(println 1)' | head -99999 | telaio | head -1");
    assert_eq!((repl.out.as_str(), repl.err.as_str()), ("1\n", ""));
}

#[test]
fn a_patch_applies_where_it_was_made_or_says_where() {
    let folder = Folder::new();
    for name in ["top/a/src/s.f90", "top/b/s.f90", "top/far.f90"] {
        folder.write(name, LOOP);
    }
    let inside = folder.sh("cd top; git init -q; cd a; telaio parallelize -q \"$PWD/src\" --diff | git apply");
    assert!(inside.err.is_empty() && folder.read("top/a/src/s.f90").contains("!$omp"), "{}", inside.err);
    folder.sh("cd top; mkdir c; ln -s ../far.f90 c").ok();
    for (path, changed) in [("../b", "top/b/s.f90"), (".", "top/far.f90")] {
        let told = folder.sh(&format!("cd top/c; telaio parallelize -q {path} --diff > ../../patch")).err;
        let place = told.split_once("apply the patch in ").unwrap().1.split(',').next().unwrap();
        folder.sh(&format!("patch=$PWD/patch; cd '{place}'; git apply \"$patch\"")).ok();
        assert!(folder.read(changed).contains("!$omp"));
    }
}

#[test]
fn splitting_a_hard_link_gets_a_warning() {
    let folder = Folder::new();
    folder.write("a.f90", LOOP).write("same.f90", "end\n");
    let told = folder.sh("ln a.f90 b.f90; ln same.f90 c.f90; telaio parallelize -q a.f90 same.f90 --in-place").err;
    assert!(told.lines().count() == 1 && told.starts_with("warning: a.f90: this file has other hard links"), "{told}");
    assert!(folder.read("a.f90").contains("!$omp") && folder.read("b.f90") == LOOP);
}

#[test]
fn a_script_may_end_its_lines_in_any_way() {
    for end in ["\n", "\r\n", "\r"] {
        let script = ["; A remark.", "(println 42) ; Another.", "(nonesuch)", ""].join(end);
        let run = Folder::new().write("x.lisp", script).sh("telaio run x.lisp");
        assert_eq!(run.out, "42\n");
        run.fails(1, "x.lisp:3");
    }
}
