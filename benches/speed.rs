//! The programs in benches/programs after telaio, beside gfortran's parallelizer and the tuned versions:
//! `cargo bench --bench speed`. It prints a table and writes a chart of it to target/tmp/speed.svg.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const VERSIONS: [(&str, &str); 3] =
    [("gfortran's parallelizer", "#9aa3b2"), ("telaio", "#1c55b5"), ("tuned", "#d08a1d")];
const RUNS: usize = 5;

/// A program's name, and the speed-up of each of VERSIONS that it has.
type Row = (String, Vec<f64>);

fn run(command: &mut Command) -> String {
    let output = command.output().expect("the command starts");
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn measure(plain: &Path, scratch: &Path) -> Row {
    let name = plain.file_name().expect("a file has a name");
    let (rewritten, tuned) = (scratch.join(name), plain.with_file_name("../tuned").join(name));
    run(Command::new(env!("CARGO_BIN_EXE_telaio")).arg("parallelize").arg(plain).arg("-o").arg(&rewritten));
    let automatic = format!("-ftree-parallelize-loops={}", std::thread::available_parallelism().map_or(1, usize::from));
    let builds = [(plain, "-w"), (plain, &automatic), (&rewritten, "-fopenmp"), (&tuned, "-fopenmp")];
    let build = |(number, (source, flag)): (usize, &(&Path, &str))| {
        let program = scratch.join(number.to_string());
        run(Command::new("gfortran")
            .args(["-O3", "-march=native", "-std=legacy", flag, "-o"])
            .arg(&program)
            .arg(source)
            .current_dir(scratch));
        program
    };
    let programs: Vec<PathBuf> = builds.iter().filter(|(source, _)| source.exists()).enumerate().map(build).collect();
    let (mut least, mut expected) = (vec![f64::INFINITY; programs.len()], None);
    for (number, program) in programs.iter().enumerate().cycle().take(RUNS * programs.len()) {
        let started = Instant::now();
        let printed = run(&mut Command::new(program));
        least[number] = least[number].min(started.elapsed().as_secs_f64());
        let sums: Vec<f64> = printed.split_whitespace().filter_map(|word| word.parse().ok()).collect();
        let expected = expected.get_or_insert_with(|| sums.clone());
        let agree = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-9 * b.abs();
        let is_right = !sums.is_empty() && sums.len() == expected.len() && sums.iter().zip(&*expected).all(agree);
        // gfortran's parallelizer is not ours to mend.
        assert!(is_right || number == 1, "{program:?} of {name:?} is wrong");
        if !is_right {
            eprintln!("{name:?} prints something else after gfortran's parallelizer");
        }
    }
    (plain.file_stem().unwrap_or(name).display().to_string(), least[1..].iter().map(|time| least[0] / time).collect())
}

fn table(folder: &str, scratch: &Path) -> Vec<Row> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/programs").join(folder));
    let mut paths: Vec<PathBuf> =
        entries.expect("the programs are there").flatten().map(|entry| entry.path()).collect();
    paths.sort();
    let mut rows: Vec<Row> = paths.iter().map(|path| measure(path, scratch)).collect();
    let mean = |version: usize| (rows.iter().map(|row| row.1[version].ln()).sum::<f64>() / rows.len() as f64).exp();
    rows.push(("geometric mean".into(), (0..rows[0].1.len()).map(mean).collect()));
    for (name, gains) in &rows {
        println!("| {name} | {} |", gains.iter().map(|gain| format!("{gain:.2}")).collect::<Vec<_>>().join(" | "));
    }
    rows
}

fn chart(rows: &[Row]) -> Result<String, std::fmt::Error> {
    let (x, bottom) = (|gain: f64| 130.0 + 80.0 * (gain.max(0.5) * 2.0).log2(), 50 + 40 * rows.len());
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{}" font-family="sans-serif" font-size="12">"#,
        bottom + 45
    );
    writeln!(svg, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
    for gain in [1.0, 2.0, 4.0, 8.0, 16.0, 32.0] {
        writeln!(
            svg,
            r##"<path d="M{0} 44V{bottom}" stroke="#ddd"/><text x="{0}" y="{1}" text-anchor="middle">{gain}×</text>"##,
            x(gain),
            bottom + 14
        )?;
    }
    writeln!(
        svg,
        r#"<text x="{}" y="{}">speed-up over gfortran -O3 -march=native, log scale</text>"#,
        x(2.0),
        bottom + 34
    )?;
    for (version, (name, colour)) in VERSIONS.iter().enumerate() {
        writeln!(
            svg,
            r#"<rect x="{0}" y="14" width="12" height="12" fill="{colour}"/><text x="{0}" dx="17" y="24">{name}</text>"#,
            130 + 170 * version
        )?;
        for (row, (_, gains)) in rows.iter().enumerate() {
            let (gain, y) = (gains[version], 50 + 40 * row + 11 * version);
            writeln!(svg, r#"<rect x="130" y="{y}" width="{:.0}" height="10" fill="{colour}"/>"#, x(gain) - 130.0)?;
            writeln!(svg, r#"<text x="{:.0}" y="{y}" dx="4" dy="9" font-size="10">{gain:.1}</text>"#, x(gain))?;
        }
    }
    for (row, (name, _)) in rows.iter().enumerate() {
        writeln!(svg, r#"<text x="122" y="{}" text-anchor="end">{name}</text>"#, 70 + 40 * row)?;
    }
    Ok(svg + "</svg>\n")
}

fn main() {
    let scratch = tempfile::tempdir().expect("there is a scratch folder");
    println!("| program | {} |\n|---|--:|--:|--:|", VERSIONS.map(|(name, _)| name).join(" | "));
    let svg = chart(&table("plain", scratch.path())).expect("a string takes any text");
    fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed.svg"), svg).expect("the chart is written");
    let named = ["modern", "modern-more", "applications", "fresh", "fresh-more"].map(String::from);
    let sets = named.into_iter().chain((3..=10).map(|number| format!("fresh-{number}")));
    for folder in ["untuned".to_owned()].into_iter().chain(sets.map(|set| format!("{set}/plain"))) {
        println!("\n{folder}");
        table(&folder, scratch.path());
    }
}
