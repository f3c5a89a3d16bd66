//! A plugin's manifest and a marketplace's catalogue.

use super::shape::Shape::{Any, Bool, Choice, Either, List, Map, Number, Object, Text};
use super::shape::{Key, STRINGS, Shape, key};

pub const MANIFEST: &str = ".claude-plugin/plugin.json";
pub const CATALOGUE: &str = ".claude-plugin/marketplace.json";

const PATHS: Shape = Either(&Text, &STRINGS);
const PERSON: Shape = Object(&[
    key("name", Text).required(),
    key("email", Text),
    key("url", Text),
]);
/// A path, a list of paths and objects, or the configuration itself.
const CONFIGURATION: Shape = Either(&Text, &Either(&List(&Any), &Map(&Any)));

/// Language servers by name, as in `.lsp.json`.
pub const LANGUAGE_SERVERS: Shape = Map(&Object(&[
    key("command", Text).required(),
    key("extensionToLanguage", Map(&Text)).required(),
]));

/// One option under `userConfig`. Unlike elsewhere, a key that isn't one of these fails the load.
pub const USER_OPTION: &[Key] = &[
    key(
        "type",
        Choice(&["string", "number", "boolean", "directory", "file"]),
    )
    .required(),
    key("title", Text).required(),
    key("description", Text).required(),
    key("sensitive", Bool),
    key("required", Bool),
    key("default", Any),
    key("multiple", Bool),
    key("options", Any),
    key("min", Number),
    key("max", Number),
];

/// The keys of `plugin.json`. Older clients refuse the plugin over the lenient ones too.
pub const MANIFEST_KEYS: &[Key] = &[
    key("name", Text).required(),
    key("version", Text),
    key("displayName", Text).lenient(),
    key("description", Text).lenient(),
    key("author", PERSON).lenient(),
    key("homepage", Text).lenient(),
    key("repository", Text).lenient(),
    key("license", Text).lenient(),
    key("keywords", STRINGS).lenient(),
    key("metadata", Map(&Any)).lenient().since(222),
    key("experimental", Map(&Any)).lenient(),
    key("defaultEnabled", Bool).since(154),
    key("dependencies", List(&Any)),
    key("userConfig", Map(&Object(USER_OPTION))),
    key("channels", List(&Object(&[key("server", Text).required()]))),
    key("skills", PATHS),
    key("commands", Either(&Map(&Any), &PATHS)),
    key("agents", PATHS),
    key("workflows", PATHS),
    key("outputStyles", PATHS),
    key("hooks", CONFIGURATION),
    key("mcpServers", CONFIGURATION),
    key(
        "lspServers",
        Either(&Text, &Either(&List(&Any), &LANGUAGE_SERVERS)),
    ),
];

/// The keys that hold paths, each with the ending that its paths must have.
#[rustfmt::skip]
pub const PATH_KEYS: &[(&str, &str)] = &[
    ("skills", ""), ("commands", ""), ("agents", ".md"), ("workflows", ""), ("outputStyles", ""),
    ("hooks", ".json"), ("mcpServers", ""), ("lspServers", ".json"),
];

/// The keys that take the place of a default folder rather than add to it, with that folder.
pub const REPLACING_KEYS: &[(&str, &str)] = &[
    ("commands", "commands"),
    ("agents", "agents"),
    ("workflows", "workflows"),
    ("outputStyles", "output-styles"),
];

/// What the client looks for at a plugin's root.
pub const PARTS: &[&str] = &[
    "skills",
    "commands",
    "agents",
    "workflows",
    "output-styles",
    "hooks",
    "hooks.json",
    "bin",
    ".mcp.json",
    ".lsp.json",
];

pub const CATALOGUE_SHAPE: Shape = Object(&[
    key("name", Text).required(),
    key("owner", PERSON).required(),
    key(
        "plugins",
        List(&Object(&[
            key("name", Text).required(),
            key("source", Either(&Map(&Any), &Text)).required(),
        ])),
    )
    .required(),
]);

/// The kinds of remote source, each with the keys that it requires.
pub const SOURCES: &[(&str, &[&str])] = &[
    ("github", &["repo"]),
    ("url", &["url"]),
    ("git-subdir", &["url", "path"]),
    ("npm", &["package"]),
    ("archive", &["url"]),
    ("command", &["command"]),
];

/// Marketplace names that only Anthropic's repositories may use.
#[rustfmt::skip]
pub const RESERVED_MARKETPLACES: &[&str] = &[
    "claude-code-marketplace", "claude-code-plugins", "claude-plugins-official",
    "claude-plugins-community", "claude-community", "anthropic-marketplace", "anthropic-plugins",
    "agent-skills", "anthropic-agent-skills", "knowledge-work-plugins", "life-sciences",
    "claude-for-legal", "claude-for-financial-services", "financial-services-plugins",
    "first-party-plugins", "healthcare",
];
