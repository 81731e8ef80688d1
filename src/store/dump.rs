//! Pages and records in hex, for debugging.

use super::{PAGE_SIZE, PageId, Reference, Result, Store};

const ROW_BYTES: usize = 16;

impl Store {
    /// The page's status before it was read, its successor, and its bytes without the last zeros.
    pub fn dump_page(&self, page: PageId) -> Result<String> {
        let mut window = self.window();
        let status = window.status(page).name();
        let next = window.next(page)?.map_or("last of its chain".into(), |next| format!("next {next}"));
        let mut bytes = Vec::new();
        window.read(page.at(0), PAGE_SIZE, &mut bytes)?;
        let used = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        Ok(format!("page {page}: {status}, {next}\n{}", hex(&bytes[..used])))
    }

    pub fn dump_record(&self, reference: Reference) -> Result<String> {
        let record = self.resolve_record(reference)?;
        let Reference { page, offset } = reference;
        let (kind, length) = (record.kind.name(), record.value.len());
        Ok(format!("record {page}:{offset}: {kind}, {length} bytes\n{}", hex(&record.value)))
    }
}

fn hex(bytes: &[u8]) -> String {
    let row = |(number, row): (usize, &[u8])| {
        let digits: String = row.iter().map(|byte| format!("{byte:02x} ")).collect();
        let shown = |&byte: &u8| {
            if (b' '..=b'~').contains(&byte) { byte as char } else { '.' }
        };
        let text: String = row.iter().map(shown).collect();
        format!("  {:04x}  {digits:width$} |{text}|\n", number * ROW_BYTES, width = 3 * ROW_BYTES)
    };
    bytes.chunks(ROW_BYTES).enumerate().map(row).collect()
}
