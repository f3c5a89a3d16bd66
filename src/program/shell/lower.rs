//! From rable's tree to ours. No other file knows rable.

use rable::{CasePattern, ListOperator, Node, NodeKind};

use super::syntax::{
    Arm, Command, Compound, Redirect, RedirectKind, Script, Simple, Step, When, Word,
};
use super::{MAX_DEPTH, ParseError, word};

type Result<T> = std::result::Result<T, ParseError>;

pub fn script(source: &str, depth: usize) -> Result<Script> {
    let nodes = rable::parse(source, true).map_err(|fault| ParseError::Syntax {
        line: fault.line(),
        problem: fault.message().to_owned(),
    })?;
    Lower { depth }.script(&nodes)
}

/// The offset of the `)` that closes a substitution, given the text after its `(`.
pub fn closing_parenthesis(text: &str) -> Option<usize> {
    // Only the grammar can tell it from one in a here-document or a `case`: it is where parsing stops.
    let stop = rable::parse(text, true)
        .err()
        .and_then(|fault| text.char_indices().nth(fault.pos()));
    stop.filter(|(_, c)| *c == ')')
        .map(|(offset, _)| offset)
        .or_else(|| text.rfind(')'))
}

#[derive(Clone, Copy)]
struct Lower {
    depth: usize,
}

impl Lower {
    fn script<'a>(self, nodes: impl IntoIterator<Item = &'a Node>) -> Result<Script> {
        if self.depth > MAX_DEPTH {
            return Err(ParseError::TooDeep);
        }
        let mut steps = Vec::new();
        for node in nodes {
            Self {
                depth: self.depth + 1,
            }
            .steps(node, When::Always, &mut steps)?;
        }
        Ok(Script { steps })
    }

    fn block(self, node: &Node) -> Result<Script> {
        self.script([node])
    }

    fn steps(self, node: &Node, mut when: When, steps: &mut Vec<Step>) -> Result<()> {
        let commands = match &node.kind {
            NodeKind::Empty | NodeKind::Comment { .. } => return Ok(()),
            NodeKind::Time { pipeline, .. } => return self.steps(pipeline, when, steps),
            NodeKind::Negation { pipeline } => {
                self.steps(pipeline, when, steps)?;
                steps
                    .last_mut()
                    .into_iter()
                    .for_each(|step| step.negated ^= true);
                return Ok(());
            }
            NodeKind::List { items } => {
                for item in items {
                    self.steps(&item.command, when, steps)?;
                    when = match item.operator {
                        Some(ListOperator::And) => When::AfterSuccess,
                        Some(ListOperator::Or) => When::AfterFailure,
                        _ => When::Always,
                    };
                    if let (Some(ListOperator::Background), Some(step)) =
                        (item.operator, steps.last_mut())
                    {
                        step.background = true;
                    }
                }
                return Ok(());
            }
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
                        .iter()
                        .filter_map(Word::assignment)
                        .collect(),
                    words: self.words(words)?,
                    redirects: self.redirects(redirects)?,
                }));
            }
            NodeKind::Function { name, body } => {
                return Ok(Command::Function {
                    name: name.clone(),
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
                let (condition, then) = (self.block(condition)?, self.block(then_body)?);
                (
                    Compound::If {
                        condition,
                        then,
                        otherwise: self.script(else_body.as_deref())?,
                    },
                    redirects,
                )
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
                Compound::Test(vec![word::document(raw_content, self.depth)?]),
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

    fn test(self, test: &Node) -> Result<Vec<Word>> {
        let (left, operator, right) = match &test.kind {
            NodeKind::UnaryTest { op, operand } => (None, op.as_str(), operand),
            NodeKind::CondNot { operand } => (None, "!", operand),
            NodeKind::BinaryTest { op, left, right } => (Some(left), op.as_str(), right),
            NodeKind::CondAnd { left, right } => (Some(left), "&&", right),
            NodeKind::CondOr { left, right } => (Some(left), "||", right),
            NodeKind::CondParen { inner } => return self.test(inner),
            _ => return Ok(vec![self.word(test)?]),
        };
        let mut words = left.map_or(Ok(Vec::new()), |left| self.test(left))?;
        words.push(word::verbatim(operator));
        words.extend(self.test(right)?);
        Ok(words)
    }

    fn words(self, nodes: &[Node]) -> Result<Vec<Word>> {
        nodes.iter().map(|node| self.word(node)).collect()
    }

    /// rable's own parts lose the quoting, backticks and all but two levels of substitution.
    fn word(self, node: &Node) -> Result<Word> {
        match &node.kind {
            NodeKind::Word { value, .. } | NodeKind::CondTerm { value, .. } => {
                word::split(value, self.depth)
            }
            _ => Ok(Word::default()),
        }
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
            } => (fd, RedirectKind::Text, word::verbatim(content)),
            NodeKind::HereDoc { content, fd, .. } => {
                (fd, RedirectKind::Text, word::document(content, self.depth)?)
            }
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
