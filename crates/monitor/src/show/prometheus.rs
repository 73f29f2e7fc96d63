//! The state as metrics.

use std::fmt::Write;

use crate::{Monitor, Status};

impl Monitor {
    /// The latest period and the open alerts in Prometheus's text format, each with `name` as its label `monitor`.
    /// It holds no word of the notes.
    pub fn prometheus(&self, name: &str) -> String {
        let name = name.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
        let mut text = String::new();
        let mut gauge = |metric: &str, help: &str, samples: Vec<(String, usize)>| {
            let _ = writeln!(text, "# HELP noteshift_{metric} {help}\n# TYPE noteshift_{metric} gauge");
            for (labels, value) in samples {
                let _ = writeln!(text, "noteshift_{metric}{{monitor=\"{name}\"{labels}}} {value}");
            }
        };
        let one = |value: usize| vec![(String::new(), value)];
        let Some(latest) = self.periods.last() else { return String::new() };
        let open: Vec<_> = self.episodes.iter().filter(|episode| self.status(episode) == Status::Open).collect();
        let raised = open.iter().filter(|episode| episode.first() == latest.number).count();
        let labels = open.iter().map(|episode| {
            let kind = episode.head.series.kind;
            (format!(",id=\"{}\",about=\"{}\",kind=\"{kind}\"", episode.id, kind.about()), 1)
        });

        gauge("period_info", "The latest period.", vec![(format!(",period=\"{}\"", latest.name), 1)]);
        gauge("rows", "Rows in the latest period.", one(latest.rows));
        gauge("broken", "1 if the feed is broken in the latest period.", one(self.is_broken(latest).into()));
        gauge("alerts_raised", "Open alerts that the latest period raised.", one(raised));
        gauge("alerts_open", "Alerts that are not ended, accepted or muted.", one(open.len()));
        gauge("alert", "1 for each open alert.", labels.collect());
        text
    }
}
