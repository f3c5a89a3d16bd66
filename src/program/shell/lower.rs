//! From rable's tree to ours. No other file knows rable.

use rable::{CasePattern, ListItem, ListOperator, Node, NodeKind};

use super::syntax::{
    Arm, Assignment, Command, Compound, Redirect, RedirectKind, Script, Simple, Step, When, Word,
};
use super::{MAX_DEPTH, MAX_OPENERS, MAX_OPERATORS, ParseError, nested, word};

type Result<T> = std::result::Result<T, ParseError>;

pub fn script(source: &str, depth: usize) -> Result<Script> {
    let flat = nested::hide(source)?;
    if is_too_tangled(&flat) {
        return Err(ParseError::TooTangled);
    }
    let lower = Lower { source, depth };
    let nodes = rable::parse(&flat, true).map_err(|fault| ParseError::Syntax {
        line: lower.line_at(fault.pos()),
        problem: nested::reveal(fault.message()),
    })?;
    lower.script(&nodes)
}

/// rable goes a level deeper only at one of these characters, or at a keyword, which it limits.
fn is_too_tangled(flat: &str) -> bool {
    let count = |marks: &str| -> usize {
        let each = |mark| memchr::memchr_iter(mark, flat.as_bytes()).count();
        marks.bytes().map(each).sum()
    };
    let mut operators = count(";&|\n");
    let mut openers = count("({!");
    if flat.contains("((") {
        operators += count("+-*/%~^=<>,[");
        openers += count("?");
    }
    operators > MAX_OPERATORS || openers > MAX_OPENERS
}

/// One to a computed index, such as `a[$i]=b`, is kept whole under the name `a[]`, since either
/// side may run commands.
fn assignment(word: Word) -> Assignment {
    if let Some(plain) = word.assignment() {
        return plain;
    }
    let array = word.source.split('[').next().unwrap_or_default();
    Assignment {
        name: format!("{array}[]"),
        append: false,
        value: word,
    }
}

#[derive(Clone, Copy)]
struct Lower<'s> {
    source: &'s str,
    depth: usize,
}

impl Lower<'_> {
    /// rable's positions count characters.
    fn line_at(self, position: usize) -> usize {
        1 + self
            .source
            .chars()
            .take(position)
            .filter(|c| *c == '\n')
            .count()
    }

    fn script<'a>(self, nodes: impl IntoIterator<Item = &'a Node>) -> Result<Script> {
        if self.depth > MAX_DEPTH {
            return Err(ParseError::TooDeep);
        }
        let mut steps = Vec::new();
        let inner = Self {
            depth: self.depth + 1,
            ..self
        };
        for node in nodes {
            inner.steps(node, When::Always, &mut steps)?;
        }
        Ok(Script { steps })
    }

    fn block(self, node: &Node) -> Result<Script> {
        self.script([node])
    }

    fn steps(self, node: &Node, when: When, steps: &mut Vec<Step>) -> Result<()> {
        let commands = match &node.kind {
            NodeKind::Empty | NodeKind::Comment { .. } => return Ok(()),
            NodeKind::Time { pipeline, .. } => return self.steps(pipeline, when, steps),
            NodeKind::Negation { pipeline } => {
                self.steps(pipeline, when, steps)?;
                if let Some(step) = steps.last_mut() {
                    step.negated ^= true;
                }
                return Ok(());
            }
            NodeKind::List { items } => return self.list(items, when, steps),
            NodeKind::Pipeline { commands, .. } => commands.as_slice(),
            _ => std::slice::from_ref(node),
        };
        let pipeline = commands
            .iter()
            .map(|command| self.command(command))
            .collect::<Result<_>>()?;
        steps.push(Step {
            when,
            pipeline,
            negated: false,
            background: false,
        });
        Ok(())
    }

    /// rable nests a list once for each item, so it is walked without recursion.
    fn list(self, items: &[ListItem], mut when: When, steps: &mut Vec<Step>) -> Result<()> {
        let mut pending: Vec<_> = items
            .iter()
            .rev()
            .map(|it| (&it.command, it.operator))
            .collect();
        while let Some((node, operator)) = pending.pop() {
            if let NodeKind::List { items } = &node.kind {
                pending.extend(
                    items
                        .iter()
                        .rev()
                        .map(|it| (&it.command, it.operator.or(operator))),
                );
                continue;
            }
            self.steps(node, when, steps)?;
            when = match operator {
                Some(ListOperator::And) => When::AfterSuccess,
                Some(ListOperator::Or) => When::AfterFailure,
                _ => When::Always,
            };
            if operator == Some(ListOperator::Background)
                && let Some(step) = steps.last_mut()
            {
                step.background = true;
            }
        }
        Ok(())
    }

    fn command(self, node: &Node) -> Result<Command> {
        let (compound, redirects): (_, &[Node]) = match &node.kind {
            NodeKind::Command {
                assignments,
                words,
                redirects,
            } => {
                return Ok(Command::Simple(Simple {
                    assignments: self
                        .words(assignments)?
                        .into_iter()
                        .map(assignment)
                        .collect(),
                    words: self.words(words)?,
                    redirects: self.redirects(redirects)?,
                }));
            }
            NodeKind::Function { name, body } => {
                return Ok(Command::Function {
                    name: nested::reveal(name),
                    body: self.block(body)?,
                });
            }
            NodeKind::BraceGroup { body, redirects } => {
                (Compound::Group(self.block(body)?), redirects)
            }
            NodeKind::Subshell { body, redirects } => {
                (Compound::Subshell(self.block(body)?), redirects)
            }
            NodeKind::Coproc { command, .. } => (Compound::Subshell(self.block(command)?), &[]),
            NodeKind::If {
                condition,
                then_body,
                else_body,
                redirects,
            } => {
                let compound = Compound::If {
                    condition: self.block(condition)?,
                    then: self.block(then_body)?,
                    otherwise: self.script(else_body.as_deref())?,
                };
                (compound, redirects)
            }
            NodeKind::While {
                condition,
                body,
                redirects,
            }
            | NodeKind::Until {
                condition,
                body,
                redirects,
            } => (
                Compound::While {
                    condition: self.block(condition)?,
                    body: self.block(body)?,
                },
                redirects,
            ),
            NodeKind::ForArith {
                body, redirects, ..
            } => (
                Compound::While {
                    condition: Script::default(),
                    body: self.block(body)?,
                },
                redirects,
            ),
            NodeKind::For {
                var,
                words,
                body,
                redirects,
            }
            | NodeKind::Select {
                var,
                words,
                body,
                redirects,
            } => {
                let words = match words {
                    Some(words) => self.words(words)?,
                    None => vec![word::split("\"$@\"", self.depth)?],
                };
                (
                    Compound::For {
                        variable: var.clone(),
                        words,
                        body: self.block(body)?,
                    },
                    redirects,
                )
            }
            NodeKind::Case {
                word,
                patterns,
                redirects,
            } => {
                let arm = |arm: &CasePattern| {
                    Ok(Arm {
                        patterns: self.words(&arm.patterns)?,
                        body: self.script(&arm.body)?,
                    })
                };
                let arms = patterns.iter().map(arm).collect::<Result<_>>()?;
                (
                    Compound::Case {
                        subject: self.word(word)?,
                        arms,
                    },
                    redirects,
                )
            }
            NodeKind::ConditionalExpr { body, redirects } => {
                (Compound::Test(self.test(body)?), redirects)
            }
            NodeKind::ArithmeticCommand {
                raw_content,
                redirects,
                ..
            } => (
                Compound::Test(vec![word::document(
                    &nested::reveal(raw_content),
                    self.depth,
                )?]),
                redirects,
            ),
            NodeKind::List { .. }
            | NodeKind::Pipeline { .. }
            | NodeKind::Negation { .. }
            | NodeKind::Time { .. } => (Compound::Group(self.block(node)?), &[]),
            _ => return Ok(Command::Simple(Simple::default())),
        };
        Ok(Command::Compound(compound, self.redirects(redirects)?))
    }

    /// Without recursion, like a list.
    fn test(self, test: &Node) -> Result<Vec<Word>> {
        let mut words = Vec::new();
        let mut pending = vec![(None, test)];
        while let Some((before, node)) = pending.pop() {
            words.extend(before.map(word::verbatim));
            let (left, operator, right) = match &node.kind {
                NodeKind::UnaryTest { op, operand } => (None, Some(op.as_str()), operand),
                NodeKind::CondNot { operand } => (None, Some("!"), operand),
                NodeKind::BinaryTest { op, left, right } => (Some(left), Some(op.as_str()), right),
                NodeKind::CondAnd { left, right } => (Some(left), Some("&&"), right),
                NodeKind::CondOr { left, right } => (Some(left), Some("||"), right),
                NodeKind::CondParen { inner } => (None, None, inner),
                _ => {
                    words.push(self.word(node)?);
                    continue;
                }
            };
            pending.push((operator, right));
            if let Some(left) = left {
                pending.push((None, left));
            }
        }
        Ok(words)
    }

    fn words(self, nodes: &[Node]) -> Result<Vec<Word>> {
        nodes.iter().map(|node| self.word(node)).collect()
    }

    fn word(self, node: &Node) -> Result<Word> {
        let (NodeKind::Word { value, .. } | NodeKind::CondTerm { value, .. }) = &node.kind else {
            return Ok(Word::default());
        };
        let mut result = word::split(&nested::reveal(value), self.depth);
        if let Err(ParseError::Syntax { line, .. }) = &mut result {
            *line += self.line_at(node.span.start) - 1;
        }
        result
    }

    fn redirects(self, nodes: &[Node]) -> Result<Vec<Redirect>> {
        nodes
            .iter()
            .filter_map(|node| self.redirect(node).transpose())
            .collect()
    }

    fn redirect(self, node: &Node) -> Result<Option<Redirect>> {
        let (descriptor, kind, target) = match &node.kind {
            NodeKind::HereDoc {
                content,
                quoted: true,
                fd,
                ..
            } => (
                fd,
                RedirectKind::Text,
                word::verbatim(&nested::reveal(content)),
            ),
            NodeKind::HereDoc { content, fd, .. } => (
                fd,
                RedirectKind::Text,
                word::document(&nested::reveal(content), self.depth)?,
            ),
            NodeKind::Redirect { op, target, fd, .. } => {
                let target = self.word(target)?;
                let kind = match op.as_str() {
                    "<" => RedirectKind::Read,
                    "<<<" => RedirectKind::Text,
                    ">>" | "&>>" | "<>" => RedirectKind::Append,
                    "<&" | ">&-" => RedirectKind::Duplicate,
                    ">&" if target.source.bytes().all(|byte| byte.is_ascii_digit()) => {
                        RedirectKind::Duplicate
                    }
                    _ => RedirectKind::Write,
                };
                (fd, kind, target)
            }
            _ => return Ok(None),
        };
        Ok(Some(Redirect {
            descriptor: u32::try_from(*descriptor).ok(),
            kind,
            target,
        }))
    }
}
