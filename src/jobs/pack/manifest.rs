//! The plugin's manifest and its marketplace file, with all that `claude plugin validate --strict`
//! asks for.

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::{Packed, Request};
use crate::change::plan::Plan;
use crate::claude::facts::plugin::{CATALOGUE, MANIFEST, RESERVED_MARKETPLACES};
use crate::claude::project::Places;
use crate::format::json::{self, JsonEdit};
use crate::format::terminal;
use crate::jobs::share::ShareError;
use crate::system::disk;

const FIRST_VERSION: &str = "0.1.0";
const DESCRIPTION_COLUMNS: usize = 160;

/// A manifest that is there already keeps every value that the request doesn't give.
pub(super) fn add(
    request: &Request,
    packed: &IndexSet<Packed>,
    places: &Places,
    plan: &mut Plan,
) -> Result<(), ShareError> {
    let name = request.name.as_str();
    let file = request.out.join(MANIFEST);
    let existing = disk::read_text(&file)
        .ok()
        .flatten()
        .map(|text| json::parse(&text))
        .transpose();
    let existing = existing.map_err(|error| ShareError::Rejected {
        file: places.show(&file),
        problem: error.to_string(),
    })?;
    let mut settle = |at: &[&str], given: Option<&str>, default: String| -> Value {
        let old = existing
            .as_ref()
            .and_then(|root| root.at(at))
            .map(|node| node.to_json());
        let to = given
            .map(Value::from)
            .or(old.clone())
            .unwrap_or(default.into());
        let edit = match old {
            // Another name there means another plugin, which is a conflict.
            Some(from) if at != ["name"] => JsonEdit::Replace {
                at: at.iter().map(ToString::to_string).collect(),
                from,
                to: to.clone(),
            },
            _ => JsonEdit::insert(at, to.clone()),
        };
        plan.edit_json(&file, edit);
        to
    };
    settle(&["name"], Some(name), String::new());
    settle(
        &["version"],
        request.version.as_deref(),
        FIRST_VERSION.to_owned(),
    );
    let description = settle(
        &["description"],
        request.description.as_deref(),
        contents(packed),
    );
    let author = settle(
        &["author", "name"],
        request.author.as_deref(),
        format!("The {name} authors"),
    );
    if request.marketplace {
        add_to_catalogue(request, &description, &author, plan)?;
    }
    Ok(())
}

/// Makes the plugin's folder a marketplace that lists it.
fn add_to_catalogue(
    request: &Request,
    description: &Value,
    author: &Value,
    plan: &mut Plan,
) -> Result<(), ShareError> {
    let name = request.name.as_str();
    if RESERVED_MARKETPLACES.contains(&name) {
        return Err(ShareError::ReservedName(name.to_owned()));
    }
    let file = request.out.join(CATALOGUE);
    let entry = json!({"name": name, "source": "./", "description": description});
    let listed = disk::read_text(&file)
        .ok()
        .flatten()
        .and_then(|text| json::parse(&text).ok())
        .map(|root| root.to_json());
    let Some(root) = listed else {
        let catalogue = json!({
            "name": name,
            "description": description,
            "owner": {"name": author},
            "plugins": [entry],
        });
        plan.create(file, json::render(&catalogue));
        return Ok(());
    };
    let mut plugins = root["plugins"].as_array().into_iter().flatten();
    if !plugins.any(|plugin| plugin["name"] == name) {
        plan.edit_json(file, JsonEdit::append(&["plugins"], entry));
    }
    Ok(())
}

fn contents(packed: &IndexSet<Packed>) -> String {
    let parts: Vec<_> = packed
        .iter()
        .map(|part| format!("{} ({})", part.name, part.kind))
        .collect();
    terminal::excerpt(&format!("Adds {}", parts.join(", ")), DESCRIPTION_COLUMNS)
}
