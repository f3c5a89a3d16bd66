//! A prompt that takes typed text or a paste of many lines, which inquire would cut at the first.

use std::io::{self, Write};
use std::time::Duration;

use crossterm::event::{
    self, DisableBracketedPaste, EnableBracketedPaste, Event, KeyCode, KeyEventKind, KeyModifiers,
};
use crossterm::terminal::{self as screen, Clear, ClearType};
use crossterm::{cursor, execute, queue};

use super::failure::Failure;
use super::output::{self, DIM, GOOD, paint};
use crate::format::{lines, terminal};

/// Nobody types this fast, so an Enter with more right behind it is part of a paste.
const PASTE_GAP: Duration = Duration::from_millis(25);

/// Asks until there is some text.
pub fn ask(question: &str) -> Result<String, Failure> {
    // Raw mode comes first, so that nothing typed at the sight of the question is echoed or lost.
    screen::enable_raw_mode()?;
    let _ = execute!(io::stderr(), EnableBracketedPaste);
    output::aside(format!(
        "{} {question}\r\n  {}\r",
        paint(GOOD, "?"),
        paint(DIM, "Type or paste, then press Enter. Esc cancels.")
    ));
    let answer = Editor::default().run();
    let _ = execute!(io::stderr(), DisableBracketedPaste);
    screen::disable_raw_mode()?;
    output::aside("");
    answer?.ok_or(Failure::Cancelled)
}

/// Finished lines stay on screen, and only the last is edited.
#[derive(Default)]
struct Editor {
    finished: String,
    before_cursor: String,
    after_cursor: String,
}

impl Editor {
    fn run(mut self) -> io::Result<Option<String>> {
        loop {
            if !event::poll(Duration::ZERO)? {
                self.draw()?;
            }
            let key = match event::read()? {
                Event::Key(key) if key.kind != KeyEventKind::Release => key,
                Event::Paste(text) => {
                    self.insert(&text.replace("\r\n", "\n").replace('\r', "\n"))?;
                    continue;
                }
                _ => continue,
            };
            match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
                (KeyCode::Esc, _) | (KeyCode::Char('c' | 'd'), true) => return Ok(None),
                (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => {
                    let text = lines::tidy(
                        &[&*self.finished, &self.before_cursor, &self.after_cursor].concat(),
                    );
                    if key.modifiers.contains(KeyModifiers::ALT) || event::poll(PASTE_GAP)? {
                        self.insert("\n")?;
                    } else if !text.is_empty() {
                        self.print_line(&[&*self.before_cursor, &self.after_cursor].concat())?;
                        return Ok(Some(text));
                    }
                }
                (code, control) => self.edit(code, control),
            }
        }
    }

    fn edit(&mut self, code: KeyCode, control: bool) {
        let before = &mut self.before_cursor;
        let after = &mut self.after_cursor;
        match (code, control) {
            (KeyCode::Char(c), false) => before.push(c),
            (KeyCode::Tab, _) => before.push('\t'),
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => {
                before.pop();
            }
            (KeyCode::Delete, _) if !after.is_empty() => {
                after.remove(0);
            }
            (KeyCode::Left, _) => after.insert_str(0, &String::from_iter(before.pop())),
            (KeyCode::Right, _) if !after.is_empty() => before.push(after.remove(0)),
            (KeyCode::Home, _) | (KeyCode::Char('a'), true) => {
                after.insert_str(0, &std::mem::take(before))
            }
            (KeyCode::End, _) | (KeyCode::Char('e'), true) => {
                before.push_str(&std::mem::take(after))
            }
            (KeyCode::Char('u'), true) => before.clear(),
            (KeyCode::Char('w'), true) => {
                before.truncate(before.trim_end().rfind(' ').map_or(0, |space| space + 1))
            }
            _ => {}
        }
    }

    fn insert(&mut self, text: &str) -> io::Result<()> {
        for piece in text.split_inclusive('\n') {
            self.before_cursor.push_str(piece);
            if piece.ends_with('\n') {
                let line = std::mem::take(&mut self.before_cursor);
                self.print_line(&line)?;
                write!(io::stderr(), "\r\n")?;
                self.finished.push_str(&line);
            }
        }
        Ok(())
    }

    fn print_line(&self, line: &str) -> io::Result<()> {
        queue!(
            io::stderr(),
            cursor::MoveToColumn(0),
            Clear(ClearType::CurrentLine)
        )?;
        write!(
            io::stderr(),
            "> {}",
            terminal::clean(line.trim_end_matches('\n'))
        )
    }

    /// Shows as much of the line as fits around the cursor.
    fn draw(&self) -> io::Result<()> {
        let room = screen::size()
            .map_or(80, |(columns, _)| usize::from(columns))
            .max(20)
            - 4;
        let fitting = |chars: &mut dyn Iterator<Item = char>, room: usize| -> Vec<char> {
            let mut used = 0;
            let shown = chars.map(|c| if c.is_control() { ' ' } else { c });
            shown
                .take_while(|c| {
                    used += terminal::width(c.encode_utf8(&mut [0; 4]));
                    used <= room
                })
                .collect()
        };
        let before: String = fitting(&mut self.before_cursor.chars().rev(), room)
            .into_iter()
            .rev()
            .collect();
        let after = String::from_iter(fitting(
            &mut self.after_cursor.chars(),
            room - terminal::width(&before).min(room),
        ));
        self.print_line(&[&*before, &after].concat())?;
        execute!(
            io::stderr(),
            cursor::MoveToColumn(u16::try_from(terminal::width(&before) + 2).unwrap_or(0))
        )
    }
}
