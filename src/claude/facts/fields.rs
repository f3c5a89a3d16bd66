//! Every field of every kind.

use super::HandlerType;
use super::Kind;
use super::field::Field;
use super::field::Type::{
    Bool, Choice, ChoiceOrInteger, Globs, Integer, Model, Names, Pairs, Strings, Text, Tools, Tree,
};

const EFFORTS: &[&str] = &["low", "medium", "high", "xhigh", "max"];
const SHELLS: &[&str] = &["bash", "powershell"];
const REMOTE: &[&str] = &["http", "streamable-http", "sse", "ws"];

/// The frontmatter of a skill, and of a legacy command.
#[rustfmt::skip]
pub const SKILL: &[Field] = &[
    Field::new("name", Text, "The name shown in listings; the folder gives the command").portable(),
    Field::new("description", Text, "What it does and when; this is all Claude chooses it by")
        .portable(),
    Field::new("when_to_use", Text, "More on when to use it, shown after the description"),
    Field::new("argument-hint", Text, "What autocomplete shows, such as `<version> [notes]`"),
    Field::new("arguments", Names, "Names for the arguments, used in the body as `$name`"),
    Field::new("disable-model-invocation", Bool, "Only you can start it").default("false"),
    Field::new("user-invocable", Bool, "You can start it as `/name`").default("true"),
    Field::new("allowed-tools", Tools,
        "Tools it may use without asking; this grants and never restricts").portable(),
    Field::new("disallowed-tools", Tools, "Tools refused until your next message").since(152),
    Field::new("model", Model, "The model for the rest of the turn, or for the fork")
        .default("inherit"),
    Field::new("effort", Choice(EFFORTS), "How hard the model thinks"),
    Field::new("context", Choice(&["fork"]), "Run in a subagent that sees no conversation history"),
    Field::new("agent", Text, "The subagent that runs the fork")
        .default("general-purpose").needs("context", &["fork"]),
    Field::new("background", Bool, "Run in the background")
        .default("true").needs("context", &["fork"]).since(218),
    Field::new("hooks", Tree, "Hooks that are active once it has started, shaped as in settings"),
    Field::new("paths", Globs, "Keep it hidden until a matching file is read or written"),
    Field::new("shell", Choice(SHELLS), "The shell for inline commands").default("bash"),
    Field::new("metadata", Pairs, "Data for other tools").portable(),
    Field::new("license", Text, "Its licence").portable(),
    Field::new("compatibility", Text, "What it needs, in up to 500 characters").portable(),
];

#[rustfmt::skip]
pub const SUBAGENT: &[Field] = &[
    Field::new("name", Text, "Its identity, whatever the file is called; required"),
    Field::new("description", Text, "When Claude should delegate to it; required"),
    Field::new("tools", Tools, "The only tools it gets"),
    Field::new("disallowedTools", Tools, "Tools it doesn't get"),
    Field::new("model", Model, "Its model"),
    Field::new("effort", ChoiceOrInteger(EFFORTS), "How hard the model thinks"),
    Field::new("permissionMode", Choice(&["default", "manual", "acceptEdits", "auto", "dontAsk",
        "bypassPermissions", "plan"]), "How it asks for permission"),
    Field::new("maxTurns", Integer { min: 1 }, "The most turns it may take"),
    Field::new("skills", Names, "Skills whose bodies it starts with"),
    Field::new("mcpServers", Names, "MCP servers it may use"),
    Field::new("hooks", Tree, "Hooks that are active while it runs, shaped as in settings"),
    Field::new("memory", Choice(&["user", "project", "local"]),
        "Where it keeps notes; this also gives it Read, Write and Edit"),
    Field::new("background", Bool, "Always run in the background"),
    Field::new("isolation", Choice(&["worktree"]), "Work in a git worktree of its own"),
    Field::new("color", Choice(&["red", "blue", "green", "yellow", "purple", "orange", "pink",
        "cyan"]), "Its colour on screen"),
    Field::new("initialPrompt", Text, "Its first prompt, when it runs as the main agent"),
    Field::new("omitClaudeMd", Bool, "Start without any CLAUDE.md").default("false"),
    Field::new("autoCompactWindow", Integer { min: 1 },
        "The context size, in tokens, at which it compacts"),
    Field::new("observer", Text, "A subagent that watches it"),
    Field::new("observerMessage", Text, "What its observer is told"),
    Field::new("criticalSystemReminder_EXPERIMENTAL", Text, "A reminder repeated to it"),
];

pub const RULE: &[Field] = &[Field::new(
    "paths",
    Globs,
    "Load it only with matching files",
)];

#[rustfmt::skip]
pub const OUTPUT_STYLE: &[Field] = &[
    Field::new("name", Text, "The name that `outputStyle` must equal; the file name if absent"),
    Field::new("description", Text, "What the style picker shows"),
    Field::new("keep-coding-instructions", Bool, "Keep Claude Code's own coding instructions")
        .default("false"),
    Field::new("force-for-plugin", Bool, "Apply it whenever its plugin is on; plugins only")
        .default("false"),
];

/// One handler of a hook.
#[rustfmt::skip]
pub const HANDLER: &[Field] = &[
    Field::new("type", Choice(HandlerType::NAMES), "What kind of handler it is; required"),
    Field::new("if", Text, "One permission rule that a tool call must match").since(85),
    Field::new("command", Text, "The command to run").needs("type", &["command"]),
    Field::new("args", Strings, "Its arguments; with these, no shell is used")
        .needs("type", &["command"]).since(139),
    Field::new("shell", Choice(SHELLS), "The shell that runs the command")
        .default("bash").needs("type", &["command"]),
    Field::new("async", Bool, "Run in the background, where it can't block")
        .default("false").needs("type", &["command"]),
    Field::new("asyncRewake", Bool, "Run in the background and wake the model on exit 2")
        .default("false").needs("type", &["command"]),
    Field::new("url", Text, "The address to post the event to").needs("type", &["http"]),
    Field::new("headers", Pairs, "Headers for the request").needs("type", &["http"]),
    Field::new("allowedEnvVars", Names, "Variables that the headers may use")
        .needs("type", &["http"]),
    Field::new("server", Text, "The MCP server to call").needs("type", &["mcp_tool"]),
    Field::new("tool", Text, "The server's tool").needs("type", &["mcp_tool"]),
    Field::new("input", Tree, "The tool's input").needs("type", &["mcp_tool"]),
    Field::new("prompt", Text, "What a model is asked; `$ARGUMENTS` is the event")
        .needs("type", &["prompt", "agent"]),
    Field::new("model", Model, "The model that is asked").needs("type", &["prompt", "agent"]),
    Field::new("continueOnBlock", Bool, "Hand a block back to Claude rather than end the turn")
        .default("false").needs("type", &["prompt"]),
    Field::new("timeout", Integer { min: 1 }, "Seconds to wait for it"),
    Field::new("onFailure", Choice(&["continue", "block"]), "What a crash or timeout does")
        .default("continue").needs("type", &["command", "http", "mcp_tool"]).since(295),
    Field::new("statusMessage", Text, "What the spinner shows"),
    Field::new("once", Bool, "Run once a session; in skills only").default("false"),
];

/// One entry of `.mcp.json`.
#[rustfmt::skip]
pub const SERVER: &[Field] = &[
    Field::new("type", Choice(&["stdio", "http", "streamable-http", "sse", "ws"]),
        "How to reach it; required with a URL"),
    Field::new("url", Text, "Its address").needs("type", REMOTE),
    Field::new("headers", Pairs, "Headers for its requests; write secrets as `${VAR}`")
        .needs("type", REMOTE),
    Field::new("headersHelper", Text, "A command that prints more headers").needs("type", REMOTE),
    Field::new("oauth", Tree, "Its OAuth settings").needs("type", REMOTE),
    Field::new("command", Text, "The program that starts it").needs("type", &["stdio"]),
    Field::new("args", Strings, "The program's arguments").needs("type", &["stdio"]),
    Field::new("env", Pairs, "The program's variables; write secrets as `${VAR}`")
        .needs("type", &["stdio"]),
    Field::new("timeout", Integer { min: 1000 }, "Milliseconds to wait for a tool call"),
    Field::new("alwaysLoad", Bool, "Keep its tools in context rather than load them on use")
        .default("false"),
];

/// A kind's fields, in the order they are written.
pub fn of(kind: Kind) -> &'static [Field] {
    match kind {
        Kind::Skill => SKILL,
        Kind::Subagent => SUBAGENT,
        Kind::Rule => RULE,
        Kind::OutputStyle => OUTPUT_STYLE,
        Kind::Hook => HANDLER,
        Kind::Mcp => SERVER,
        Kind::Memory | Kind::Workflow => &[],
    }
}

pub fn find(kind: Kind, key: &str) -> Option<&'static Field> {
    of(kind).iter().find(|field| field.key == key)
}
