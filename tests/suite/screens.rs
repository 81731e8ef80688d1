//! The REPL in a real terminal, and the HTML report in a real browser.

use std::thread::sleep;
use std::time::Duration;

use crate::support::{Folder, TELAIO};

struct Terminal(Folder);

impl Terminal {
    fn tmux(&self, arguments: &[&str]) -> String {
        let output =
            self.0.command("tmux").args(["-S", "socket"]).args(arguments).env("TERM", "xterm").output().unwrap();
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// Press KEYS, and wait until the screen shows EXPECTED.
    #[track_caller]
    fn press(&self, keys: &[&str], expected: &str) {
        self.tmux(&[&["send-keys"], keys].concat());
        let screen = || self.tmux(&["capture-pane", "-p"]);
        assert!(
            (0..600).any(|_| screen().contains(expected) || {
                sleep(Duration::from_millis(50));
                false
            }),
            "no {expected:?} in\n{}",
            screen()
        );
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
fn the_repl_edits_completes_and_survives() {
    let terminal = Terminal(Folder::new());
    terminal.tmux(&["new-session", "-d", "-x", "120", "-y", "80", TELAIO]);
    terminal.press(&[], "telaio>");
    terminal.press(&["(+ 1000", "Enter", "234)", "Enter"], "1234\ntelaio>");
    terminal.press(&["(matrix-determ", "Tab", " '((70 0) (0 11)))", "Enter"], "770\ntelaio>");
    terminal.press(&["(car 3)", "Enter"], "must be a list");
    terminal.press(&["(progn (println (* 111 5)) (while t))", "Enter"], "555");
    terminal.press(&["C-c"], "interrupted\n  <repl>:1: in the top level\ntelaio>");
    terminal.press(&["(define n 40)", "Enter"], "\nn\ntelaio>");
    terminal.press(&["(inc! n)", "Enter"], "41\ntelaio>");
    terminal.press(&["Up", "Enter"], "42\ntelaio>");
    terminal.press(&["(read-unit \"examples/kernels.f90\" 'shift)", "Enter"], "b(i) = a(i-1)");
}

/// What the browser makes of page.html, with FRAGMENT in its address.
fn shown(folder: &Folder, fragment: &str) -> String {
    let script = format!(
        "test $(id -u) = 0 && sandbox=--no-sandbox
         chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
           --disable-component-update --disable-sync --user-data-dir=profile $sandbox --dump-dom \"file://$PWD/page.html#{fragment}\""
    );
    let page = folder.sh(&script).ok();
    assert!(page.contains("<title>telaio report</title>"));
    page.split("<script").next().unwrap().to_owned()
}

#[test]
fn the_page_leads_with_the_profile_and_nests_loops_by_time() {
    let folder = crate::profiles::folder();
    folder.sh("telaio explain fields.f90 --use-profile fields-version-1.json --format html > page.html").ok();
    let page = shown(&folder, "");
    let entry = regex::Regex::new(r"--depth:(\d+).*?(do \w+ in \w+)").unwrap();
    let list: Vec<String> = entry.captures_iter(&page).map(|found| format!("{} {}", &found[1], &found[2])).collect();
    assert_eq!(
        list[..5],
        ["0 do step in fields", "1 do i in sweep", "1 do k in react", "2 do i in react", "1 do k in decay"]
    );
    assert!(page.contains("41.9% of the run will be on threads") && page.contains("Way out: "), "{page}");
}

#[test]
fn the_page_filters_marks_and_keeps_source_text_as_text() {
    let folder = Folder::new();
    let hostile = "a(i,j) = a(i+1,j-1) ! </script><img src=x onerror=\"document.title='broken'\">";
    folder.write("x.f90", folder.read("examples/kernels.f90").replace("a(i,j) = a(i+1,j-1)", hostile));
    folder.sh("telaio explain x.f90 --format html > page.html").ok();
    let serial = shown(&folder, "filter=slant&verdict=serial");
    for expected in ["1 of 16 loops", "<mark>a</mark>", "&lt;/script&gt;&lt;img", "flow a (1,-1)"] {
        assert!(serial.contains(expected), "no {expected} in {serial}");
    }
    assert!(!serial.contains("<img") && !serial.contains("in multiply"));
    assert!(shown(&folder, "filter=apply&verdict=threaded").contains("class=\"added\""));
}
