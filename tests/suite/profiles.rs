//! `explain --profile`, saved profiles, and the summary and narrowing of a report.

use std::fs;

use serde_json::{Value as Json, json};

use crate::support::{Folder, project};

const SAVED: &str = "fields.f90 --use-profile fields-version-1.json";

pub fn folder() -> Folder {
    let folder = Folder::new();
    for entry in fs::read_dir(project("tests/profiles")).unwrap().flatten() {
        folder.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    folder
}

fn at(entries: &[Json], line: u32) -> &Json {
    entries.iter().find(|entry| entry["line"] == line).unwrap()
}

fn counts(entry: &Json) -> Json {
    json!(["runs", "trips", "most_trips"].map(|key| &entry["profile"][key]))
}

fn threaded_lines(loops: &[Json]) -> Vec<u64> {
    let mut lines: Vec<u64> =
        loops.iter().filter(|entry| entry["threaded"] == true).flat_map(|entry| entry["line"].as_u64()).collect();
    lines.sort();
    lines
}

#[test]
fn short_loops_pure_procedures_jumps_and_stop_are_timed_and_counted_truly() {
    let folder = folder();
    let report = folder.sh("echo 3 | telaio explain awkward.f90 --profile --save-profile run.json --format json").ok();
    let report: Json = serde_json::from_str(&report).unwrap();
    let [loops, statements] = ["loops", "array_statements"].map(|key| report[key].as_array().unwrap());
    let share = |line| at(loops, line)["profile"]["share"].as_f64().unwrap();
    assert_eq!([&loops[0]["line"], &loops[1]["line"]], [43, 11]);
    // The loop at line 28 starts three million times, and that at line 11 twenty times.
    assert!(share(11) > 0.6 && share(28) < 0.3, "{report}");
    assert_eq!(at(loops, 11)["profile"]["within"], at(loops, 43)["profile"]["site"]);
    assert!(at(loops, 11)["profile"]["way_out"].as_str().unwrap().contains("PURE"));
    assert_eq!(counts(at(loops, 11)), json!([20, 2_000_210, 100_020]));
    assert_eq!(counts(at(loops, 28)), json!([3_000_000, 9_000_000, 3]));
    assert_eq!(counts(at(loops, 34)), json!([50, 1275, 50]));
    assert_eq!(counts(at(loops, 43)), json!([1, 20, 20]));
    assert_eq!(counts(at(statements, 40)), json!([1, 300, 300]));
    assert_eq!(counts(at(statements, 41)), json!([0, 0, 0]));
    let again = folder.loops("awkward.f90 --use-profile run.json");
    assert_eq!(at(&again, 11)["profile"], at(loops, 11)["profile"]);
}

#[test]
fn a_build_of_the_users_own_is_profiled_in_fixed_form_with_crlf_and_no_pie() {
    let source = "      SUBROUTINE SPIN(X, N)\n      DO 10 I = 1, N\n   10 X = COS(X + EXP(-X))\n      END\n";
    let main = "      CHARACTER*9 WORD\n      CALL GETARG(1, WORD)\n      READ (WORD, *) N\n      DO 20 J = 1, 3\n      \
                CALL SPIN(X, N)\n   20 CONTINUE\n      PRINT *, X\n      STOP 3\n      END\n";
    let folder = Folder::new();
    folder.write("src/x.f", format!("{main}{source}").replace('\n', "\r\n"));
    let command = |flags| format!("src --profile --build '$FC {flags} -no-pie x.f -o x' --run ./x -- 1500000");
    let loops = folder.loops(&command("$FFLAGS"));
    assert_eq!([counts(&loops[0]), counts(&loops[1])], [json!([1, 3, 3]), json!([3, 4_500_000, 1_500_000])]);
    assert!(loops[1]["line"] == 11 && loops[1]["profile"]["own_share"].as_f64().unwrap() > 0.8, "{loops:?}");
    folder.sh(&format!("telaio explain {}", command("-O1"))).fails(1, "must use $FFLAGS");
}

#[test]
fn what_cannot_be_profiled_is_refused() {
    let folder = folder();
    folder.sh("telaio explain examples/kernels.f90 --profile").fails(1, "no main program");
    folder.sh("telaio explain fields.f90 --profile --fflags -O0").fails(1, "End of file");
    folder.sh("telaio explain fields.f90 --profile --save-profile fields.f90").fails(1, "fields.f90");
    folder.sh("telaio explain fields.f90 --fc gfortran").fails(2, "--profile");
    assert_eq!(folder.loops("-- fields.f90").len(), 11);
    folder.sh("telaio explain fields.f90 --save-profile run.json").fails(2, "--profile");
    assert_eq!(folder.read("fields.f90"), fs::read_to_string(project("tests/profiles/fields.f90")).unwrap());
}

#[test]
fn a_version_1_profile_chooses_the_level_and_leaves_cold_code_alone() {
    let folder = folder();
    let (plain, guided) = (folder.loops("fields.f90"), folder.loops(SAVED));
    assert!([28, 38, 66].iter().all(|line| threaded_lines(&plain).contains(line)));
    assert_eq!(threaded_lines(&guided), [29, 38]);
    for (line, reason) in [(8, "too little of the run"), (66, "too little of the run"), (58, "end too soon")] {
        assert!(at(&guided, line)["actions"].to_string().contains(reason), "{}", at(&guided, line));
    }
    let output = folder.sh(&format!("telaio parallelize {SAVED} -o once.f90; cat once.f90")).ok();
    let source = folder.read("fields.f90");
    assert!(output.starts_with(&source[..source.find("subroutine react").unwrap()]));
    assert!(output.ends_with(&source[source.find("subroutine sweep").unwrap()..]));
    folder.sh("telaio parallelize once.f90 --use-profile fields-version-1.json | cmp - once.f90").ok();
    folder.sh(&format!("echo 9000 3 2 | telaio verify {SAVED} --fflags -O1 --threads 3")).ok();
}

#[test]
fn the_text_leads_with_the_share_on_threads_the_ranking_and_the_ways_out() {
    let text = folder().sh(&format!("telaio explain {SAVED}")).ok();
    assert!(text.starts_with("The run took 0.68 s. 41.9% of it will be on threads"), "{text}");
    let expected =
        ["1.7 on any number", "52.0%", "39999", "fields.f90:48", "fields.f90:28", "Hot, and not on threads", "help: "];
    expected
        .iter()
        .fold(text.as_str(), |rest, part| rest.split_once(part).unwrap_or_else(|| panic!("{part}: {text}")).1);
}

#[test]
fn no_profile_changes_a_verdict() {
    let folder = folder();
    let mut lying: Json = serde_json::from_str(&folder.read("fields-version-1.json")).unwrap();
    for site in lying["units"].as_array_mut().unwrap().iter_mut().flat_map(|unit| unit["sites"].as_array_mut().unwrap())
    {
        (site["runs"], site["trips"], site["most_trips"]) = (json!(1), json!(1), json!(1));
    }
    folder.write("lying.json", lying.to_string());
    let verdicts = |arguments: &str| {
        let mut loops = folder.loops(arguments);
        loops.sort_by_key(|entry| entry["line"].as_u64());
        loops.iter().map(|entry| json!([entry["verdict"], entry["private"], entry["reasons"]])).collect::<Vec<_>>()
    };
    assert_eq!(verdicts("fields.f90 --use-profile lying.json"), verdicts("fields.f90"));
    assert_eq!(verdicts(SAVED), verdicts("fields.f90"));
    assert_eq!(at(&folder.loops("fields.f90 --use-profile lying.json --min-work 0"), 48)["threaded"], false);
}

#[test]
fn a_profile_outlives_comments_but_not_new_statements() {
    let folder = folder();
    let source = folder.read("fields.f90");
    folder.write("fields.f90", format!("! a new line\n{source}").replace('\n', "\r\n"));
    assert_eq!(threaded_lines(&folder.loops(SAVED)), [30, 39]);
    folder.write("fields.f90", source.replace("a(i,k) = cos(a(i,k))", "a(i,k) = cos(a(i,k)); a(i,k) = 2*a(i,k)"));
    let finished = folder.sh(&format!("telaio parallelize {SAVED}"));
    assert!(finished.err.contains("fields.f90:63: restart is not as it was in the profile"), "{}", finished.err);
    assert!(finished.ok().split_once("subroutine restart").unwrap().1.contains("!$omp parallel do"));
}

#[test]
fn a_bad_profile_is_an_error_that_names_it() {
    let folder = folder();
    let good = folder.read("fields-version-1.json");
    for (text, message) in [
        (String::new(), "line 1"),
        (good[..good.len() / 2].to_owned(), "not a profile"),
        (good.replace("\"version\": 1", "\"version\": 2"), "version 2"),
        (good.replace("\"statements\":2,", "\"statements\":0,"), "outside its unit"),
        (good.replacen("{\"sites\":[", "{\"sites\":[99,", 1), "no unit lists"),
        (good.replacen("\"runs\":1,", "\"runs\":null,", 1), "do not agree"),
    ] {
        let finished = folder.write("bad.json", text).sh("telaio parallelize fields.f90 --use-profile bad.json");
        assert!(finished.out.is_empty() && finished.err.contains("bad.json: "), "{}", finished.err);
        finished.fails(1, message);
    }
    folder.write("marked.json", format!("\u{feff}{good}").replace('\n', "\r\n"));
    assert_eq!(threaded_lines(&folder.loops("fields.f90 --use-profile marked.json")), [29, 38]);
}

#[test]
fn a_long_report_starts_with_a_summary_and_can_be_narrowed() {
    let folder = folder();
    let text = |arguments: &str| folder.sh(&format!("telaio explain examples/kernels.f90 {arguments}")).ok();
    let long = text("fields.f90");
    assert!(long.starts_with("Summary: 27 loops: ") && long.contains("\nSerial, by reason: dependence "), "{long}");
    let (one, serial) = (text("fields.f90 --unit SWEEP"), text("fields.f90 --serial"));
    assert!(one.starts_with("serial: loop over i in sweep") && one.matches("-->").count() == 1, "{one}");
    assert!(serial.matches("serial: loop").count() == long.matches("serial: loop").count());
    assert!(!serial.contains("parallel: "), "{serial}");
    assert_eq!(folder.loops("awkward.f90 --unit waves").len(), 1);
    folder.sh("telaio explain fields.f90 --unit swep").fails(1, "no unit called swep");
}
