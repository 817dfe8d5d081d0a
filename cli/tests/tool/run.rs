//! Running the binary.

use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// The command with these arguments, which are separated by spaces.
pub fn tool(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_microtween"));
    command
        .args(arguments.split_whitespace())
        .env_remove("MICROTWEEN_KEY");
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

pub fn with_input(command: &mut Command, input: &[u8]) -> Output {
    let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap()
}

/// What a run that must succeed prints.
#[track_caller]
pub fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{command:?}: {}",
        text(&output.stderr)
    );
    text(&output.stdout)
}

/// Checks that a run failed, with one line that has `cause` in it.
#[track_caller]
pub fn assert_refused(output: &Output, cause: &str) {
    let line = text(&output.stderr);
    assert!(
        matches!(output.status.code(), Some(1 | 2)),
        "{cause}: {output:?}"
    );
    assert!(
        line.starts_with("error: ") && line.lines().count() == 1,
        "{line}"
    );
    assert!(line.contains(cause), "expected {cause:?} in {line}");
}

/// A path for one test's file.
pub fn scratch(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// How long a test waits for what takes a second or two on an idle machine.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// A command that runs beside the test, and no longer.
pub struct Running(pub Child);

impl Running {
    pub fn start(command: &mut Command) -> Self {
        Self(command.spawn().unwrap())
    }

    /// Its exit code.
    #[track_caller]
    pub fn wait(&mut self) -> Option<i32> {
        let began = Instant::now();
        while self.0.try_wait().unwrap().is_none() {
            assert!(began.elapsed() < PATIENCE, "it did not end");
            thread::sleep(Duration::from_millis(5));
        }
        self.0.wait().unwrap().code()
    }

    pub fn complaint(&mut self) -> String {
        io::read_to_string(self.0.stderr.take().unwrap()).unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Monitor {
    pub process: Running,
    pub address: String,
    /// Every line that has been read.
    pub seen: Vec<Value>,
    lines: Receiver<Value>,
}

impl Monitor {
    /// It returns once the link is open.
    pub fn start(arguments: &str) -> Self {
        Self::of(&mut tool(&format!(
            "monitor --json --interval 20ms {arguments}"
        )))
    }

    pub fn of(command: &mut Command) -> Self {
        let mut process = Running::start(command);
        let output = BufReader::new(process.0.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            output
                .lines()
                .try_for_each(|line| sender.send(serde_json::from_str(&line.unwrap()).unwrap()))
        });
        let mut monitor = Self {
            process,
            address: String::new(),
            seen: Vec::new(),
            lines,
        };
        monitor.address = monitor.next(json!({"event": "listening"}))["address"]
            .as_str()
            .unwrap()
            .into();
        monitor
    }

    /// The next line that has all these fields.
    #[track_caller]
    pub fn next(&mut self, fields: Value) -> Value {
        let deadline = Instant::now() + PATIENCE;
        while let Ok(line) = self
            .lines
            .recv_timeout(deadline.saturating_duration_since(Instant::now()))
        {
            self.seen.push(line.clone());
            if has(&line, &fields) {
                return line;
            }
        }
        panic!("no {fields} in {}", Value::from(self.seen.clone()));
    }

    /// A line that has all these fields, whether or not it has been read.
    #[track_caller]
    pub fn any(&mut self, fields: Value) {
        if !self.seen.iter().any(|line| has(line, &fields)) {
            self.next(fields);
        }
    }
}

fn has(line: &Value, fields: &Value) -> bool {
    fields
        .as_object()
        .unwrap()
        .iter()
        .all(|(name, value)| line.get(name) == Some(value))
}
