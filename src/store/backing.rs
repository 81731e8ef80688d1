//! Where pages go when they leave the window.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use super::PAGE_SIZE;

/// Page-sized slots, numbered from 0. A slot is read only after it has been written.
pub trait Backing: Send {
    fn read(&mut self, slot: u64, page: &mut [u8]) -> io::Result<()>;
    fn write(&mut self, slot: u64, page: &[u8]) -> io::Result<()>;
}

/// The file has no name, so even a killed process leaves nothing behind.
#[derive(Default)]
pub(super) struct ScratchFile(Option<File>);

impl ScratchFile {
    fn at(&mut self, slot: u64) -> io::Result<&mut File> {
        let file = match &mut self.0 {
            Some(file) => file,
            absent => absent.insert(tempfile::tempfile()?),
        };
        file.seek(SeekFrom::Start(slot * PAGE_SIZE as u64))?;
        Ok(file)
    }
}

impl Backing for ScratchFile {
    fn read(&mut self, slot: u64, page: &mut [u8]) -> io::Result<()> {
        self.at(slot)?.read_exact(page)
    }

    fn write(&mut self, slot: u64, page: &[u8]) -> io::Result<()> {
        self.at(slot)?.write_all(page)
    }
}
