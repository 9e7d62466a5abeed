//! Hands the work that a closing console has stopped to a process with no terminal.

use std::os::unix::process::CommandExt;
use std::process::Stdio;

use super::state::plan;
use crate::Result;
use crate::command::{Command, Report, Request};
use crate::config::Config;
use crate::data::text::shell_word;
use crate::warehouse::{RunRecord, RunStatus};

/// The command lines that finish a request, given how it answered when it was stopped.
pub fn remainder(config: &Config, request: &Request, answer: &Result<Report>) -> Vec<String> {
    let is_stopped = |run: &&RunRecord| matches!(run.status, RunStatus::Cancelled | RunStatus::Interrupted);
    let (runs, allow) = match (answer, &request.command) {
        (
            Ok(Report::Ran { runs, .. }),
            Command::Load { deletes, .. }
            | Command::Window { deletes, .. }
            | Command::Reload { matching: None, deletes, .. },
        ) => (runs, if deletes.allow_deletes { " --allow-deletes" } else { "" }),
        (Ok(report), _) if report.exit_status() == 0 => return Vec::new(),
        _ => return vec![request.line.clone()],
    };
    let is_covered =
        |table: &&str| runs.iter().any(|run| run.table == *table && (run.has_checkpoint || !is_stopped(&run)));
    let unstarted: Vec<_> = plan::tables_of(config, &request.command).into_iter().filter(|t| !is_covered(t)).collect();
    let resumed = runs.iter().filter(is_stopped).filter(|run| run.has_checkpoint);
    let rest = (!unstarted.is_empty()).then(|| plan::line_for(&request.command, &unstarted));
    resumed.map(|run| format!("resume {}{allow}", run.id)).chain(rest).collect()
}

/// Runs the lines one after another, in a process group that the end of the session does not reach.
pub fn detach(config: &Config, lines: &[String]) -> Result<()> {
    let quoted = |line: &String| {
        let words = shlex::split(line).unwrap_or_default();
        let words: Vec<_> = words.iter().map(|word| shell_word(word)).collect();
        format!("\"$0\" --config \"$1\" {}\n", words.join(" "))
    };
    let script = format!("trap '' HUP\n{}", lines.iter().map(quoted).collect::<String>());
    let mut shell = std::process::Command::new("sh");
    shell.arg("-c").arg(script).arg(std::env::current_exe()?).arg(&config.path).process_group(0);
    shell.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    Ok(())
}
