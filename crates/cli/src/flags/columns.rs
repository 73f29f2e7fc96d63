//! Flags that use the file's other columns.

use noteshift::PipelineBuilder;
use noteshift::io::Reader;

/// What to compare like with like in, and where to look apart.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Your other columns")]
pub(crate) struct ColumnFlags {
    /// Compare only notes that are alike in this column of categories or numbers. It repeats
    #[arg(long, value_name = "COL")]
    adjust: Vec<String>,
    /// Also compare within each value of this column, such as a site
    #[arg(long, value_name = "COL")]
    segment: Option<String>,
}

impl ColumnFlags {
    /// The reader, which then keeps these columns.
    pub(crate) fn reader(&self, reader: Reader) -> Reader {
        self.adjust.iter().chain(&self.segment).fold(reader, Reader::with_attribute)
    }

    /// The pipeline, with these settings.
    pub(crate) fn pipeline(&self, builder: PipelineBuilder) -> PipelineBuilder {
        self.segment.iter().fold(self.adjust.iter().fold(builder, PipelineBuilder::adjust), PipelineBuilder::segment)
    }
}
