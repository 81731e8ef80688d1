//! A quick share of the generated programs; docs/testing.md says how to run more.

use std::path::Path;

use telaio_generator::Campaign;

use crate::support::TELAIO;

#[test]
fn generated_programs_print_the_same() {
    let keep = Path::new(env!("CARGO_TARGET_TMPDIR")).join("faults");
    let campaign = Campaign { telaio: TELAIO.into(), count: 250, seed: 1, jobs: 2, keep };
    let report = campaign.run().unwrap();
    assert!(report.is_clean(), "{report}The failing programs are in {}", campaign.keep.display());
    assert!(report.threaded > report.programs / 3 && report.rewritten > 0, "too few programs are changed:\n{report}");
}
