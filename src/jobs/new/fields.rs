//! The values of a thing's fields, keyed by the rows of Claude Code's field tables.

use serde_json::Value;

use super::GenerateError;
use crate::claude::facts::Kind;
use crate::claude::facts::field::Field;
use crate::claude::facts::fields::{self, HANDLER, OUTPUT_STYLE, SERVER, SKILL, SUBAGENT};
use crate::jobs::blueprints::Values;

pub const NAME: &Field = row(SKILL, "name");
pub const DESCRIPTION: &Field = row(SKILL, "description");
pub const WHEN_TO_USE: &Field = row(SKILL, "when_to_use");
pub const ARGUMENTS: &Field = row(SKILL, "arguments");
pub const ARGUMENT_HINT: &Field = row(SKILL, "argument-hint");
pub const USER_ONLY: &Field = row(SKILL, "disable-model-invocation");
pub const USER_INVOCABLE: &Field = row(SKILL, "user-invocable");
pub const ALLOWED_TOOLS: &Field = row(SKILL, "allowed-tools");
pub const MODEL: &Field = row(SKILL, "model");
pub const CONTEXT: &Field = row(SKILL, "context");
pub const AGENT: &Field = row(SKILL, "agent");
pub const BACKGROUND: &Field = row(SKILL, "background");
pub const HOOKS: &Field = row(SKILL, "hooks");
pub const PATHS: &Field = row(SKILL, "paths");
pub const COMPATIBILITY: &Field = row(SKILL, "compatibility");

pub const TOOLS: &Field = row(SUBAGENT, "tools");
pub const REFUSED_TOOLS: &Field = row(SKILL, "disallowed-tools");
pub const DISALLOWED_TOOLS: &Field = row(SUBAGENT, "disallowedTools");
pub const PERMISSION_MODE: &Field = row(SUBAGENT, "permissionMode");

pub const KEEP_CODING: &Field = row(OUTPUT_STYLE, "keep-coding-instructions");
pub const FORCE_FOR_PLUGIN: &Field = row(OUTPUT_STYLE, "force-for-plugin");

pub const TYPE: &Field = row(HANDLER, "type");
pub const IF: &Field = row(HANDLER, "if");
pub const COMMAND: &Field = row(HANDLER, "command");
pub const ARGS: &Field = row(HANDLER, "args");
pub const SHELL: &Field = row(HANDLER, "shell");
pub const ASYNC: &Field = row(HANDLER, "async");
pub const ASYNC_REWAKE: &Field = row(HANDLER, "asyncRewake");
pub const URL: &Field = row(HANDLER, "url");
pub const HEADERS: &Field = row(HANDLER, "headers");
pub const ALLOWED_ENV_VARS: &Field = row(HANDLER, "allowedEnvVars");
pub const SERVER_NAME: &Field = row(HANDLER, "server");
pub const TOOL: &Field = row(HANDLER, "tool");
pub const PROMPT: &Field = row(HANDLER, "prompt");
pub const TIMEOUT: &Field = row(HANDLER, "timeout");
pub const ON_FAILURE: &Field = row(HANDLER, "onFailure");
pub const STATUS_MESSAGE: &Field = row(HANDLER, "statusMessage");
pub const ONCE: &Field = row(HANDLER, "once");

pub const ENV: &Field = row(SERVER, "env");

/// A table's row. For a constant, a key that the table lacks fails to compile.
const fn row(table: &'static [Field], key: &str) -> &'static Field {
    let mut index = 0;
    while !table[index].key.eq_ignore_ascii_case(key) {
        index += 1;
    }
    &table[index]
}

/// Rows of different kinds that share a key, such as `description`, stand for the same field.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fields(Values);

impl Fields {
    pub fn set(&mut self, field: &Field, value: impl Into<Value>) {
        self.0.insert(field.key.to_owned(), value.into());
    }

    pub fn remove(&mut self, field: &Field) {
        self.0.remove(field.key);
    }

    pub fn get(&self, field: &Field) -> Option<&Value> {
        self.0.get(field.key)
    }

    pub fn has(&self, field: &Field) -> bool {
        self.0.contains_key(field.key)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn text(&self, field: &Field) -> Option<&str> {
        self.get(field)?.as_str()
    }

    pub fn switch(&self, field: &Field) -> Option<bool> {
        self.get(field)?.as_bool()
    }

    pub fn number(&self, field: &Field) -> Option<u64> {
        self.get(field)?.as_u64()
    }

    pub fn list(&self, field: &Field) -> Vec<&str> {
        let items = self.get(field).and_then(Value::as_array);
        items
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .collect()
    }

    pub fn pairs(&self, field: &Field) -> Vec<(&str, &str)> {
        let members = self.get(field).and_then(Value::as_object);
        let members = members.into_iter().flatten();
        members
            .filter_map(|(key, value)| Some((key.as_str(), value.as_str()?)))
            .collect()
    }

    /// For work on every value alike.
    pub(super) fn values_mut(&mut self) -> &mut Values {
        &mut self.0
    }

    /// In the order of the kind's table, and without defaults. One that can't take effect is
    /// refused.
    pub(super) fn finished(&self, kind: Kind) -> Result<Self, GenerateError> {
        let mut finished = Self::default();
        for field in fields::of(kind) {
            let Some(value) = self.get(field).filter(|value| !field.is_default(value)) else {
                continue;
            };
            if let Some((key, values)) = field.needs {
                let other = self.0.get(key).and_then(Value::as_str);
                if !other.is_some_and(|other| values.contains(&other)) {
                    return Err(GenerateError::Needs {
                        flag: field.flag(),
                        key,
                        values,
                    });
                }
            }
            finished.set(field, value.clone());
        }
        Ok(finished)
    }

    /// As they are written to a file.
    pub(super) fn values(&self) -> &Values {
        &self.0
    }
}
