//! CSV files that are written a row at a time, plain or gzipped.

use std::fmt::{self, Display, Write as _};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use jiff::civil::DateTime;

pub(crate) const NOTICE_FILE: &str = "SYNTHETIC.txt";
const NOTICE: &str = "Everything in this folder is SYNTHETIC, written by noteshift's `synth` program.
It has the layout of MIMIC or of CMS's tables, but it describes no real person, and its figures are no research result.
";

/// A folder that says that it is synthetic.
pub(crate) struct Folder {
    path: PathBuf,
    gzip: bool,
}

impl Folder {
    pub(crate) fn create(path: PathBuf, gzip: bool) -> io::Result<Self> {
        fs::create_dir(&path)?;
        fs::write(path.join(NOTICE_FILE), NOTICE)?;
        Ok(Self { path, gzip })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Starts the table `name`, which may be in a subfolder.
    pub(super) fn sheet(&self, name: &str, header: &str) -> io::Result<Sheet> {
        let path = self.path.join(format!("{name}.{}", if self.gzip { "csv.gz" } else { "csv" }));
        path.parent().map(fs::create_dir_all).transpose()?;
        let file = File::create(path)?;
        let sink =
            if self.gzip { Sink::Gzip(Box::new(GzEncoder::new(file, Compression::fast()))) } else { Sink::Plain(file) };
        let mut writer = csv::WriterBuilder::new().buffer_capacity(1 << 17).from_writer(sink);
        writer.write_record(header.split(','))?;
        Ok(Sheet { writer, cell: String::new(), rows: 0 })
    }
}

pub(super) struct Sheet {
    writer: csv::Writer<Sink>,
    cell: String,
    rows: u64,
}

impl Sheet {
    /// The number that the next row will have, from 1.
    pub(super) fn next_row(&self) -> u64 {
        self.rows + 1
    }

    pub(super) fn row(&mut self, cells: &[&dyn Display]) -> io::Result<()> {
        for value in cells {
            self.cell.clear();
            write!(self.cell, "{value}").map_err(io::Error::other)?;
            self.writer.write_field(&self.cell)?;
        }
        self.rows += 1;
        Ok(self.writer.write_record(None::<&[u8]>)?)
    }

    /// A row that begins with its own number, as MIMIC-III's do.
    pub(super) fn numbered_row(&mut self, cells: &[&dyn Display]) -> io::Result<()> {
        self.writer.write_field(self.next_row().to_string())?;
        self.row(cells)
    }

    pub(super) fn finish(self) -> io::Result<()> {
        match self.writer.into_inner().map_err(csv::IntoInnerError::into_error)? {
            Sink::Plain(_) => Ok(()),
            Sink::Gzip(encoder) => encoder.finish().map(drop),
        }
    }
}

enum Sink {
    Plain(File),
    Gzip(Box<GzEncoder<File>>),
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(file) => file.write(bytes),
            Self::Gzip(encoder) => encoder.write(bytes),
        }
    }

    /// A file holds nothing back, and [`Sheet::finish`] empties the encoder.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A time as MIMIC writes it, or an empty field.
pub(super) struct Stamp(Option<DateTime>);

pub(super) fn stamp(time: impl Into<Option<DateTime>>) -> Stamp {
    Stamp(time.into())
}

impl Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.map_or(Ok(()), |time| write!(f, "{} {}", time.date(), time.time()))
    }
}
