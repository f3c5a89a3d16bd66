//! The tools through which the model starts a skill, a subagent or a workflow.

use super::{Kind, Tool};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Starter {
    /// What it starts.
    pub kind: Kind,
    pub tool: Tool,
    /// The parameter that names the thing to start.
    pub parameter: &'static str,
}

impl Starter {
    pub const SKILL: Self = Self::new(Kind::Skill, Tool::Skill, "skill");
    pub const SUBAGENT: Self = Self::new(Kind::Subagent, Tool::Agent, "subagent_type");
    const WORKFLOW: Self = Self::new(Kind::Workflow, Tool::Workflow, "name");
    const ALL: [Self; 3] = [Self::SKILL, Self::SUBAGENT, Self::WORKFLOW];

    const fn new(kind: Kind, tool: Tool, parameter: &'static str) -> Self {
        Self {
            kind,
            tool,
            parameter,
        }
    }

    /// The one whose tool has this name, or had it.
    pub fn find(tool_name: &str) -> Option<Self> {
        let tool = Tool::find(tool_name)?;
        Self::ALL.into_iter().find(|starter| starter.tool == tool)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_parameter_is_one_of_its_tool() {
        for starter in Starter::ALL {
            let parameters = starter.tool.parameters().unwrap();
            assert!(parameters.contains(&starter.parameter), "{starter:?}");
        }
    }

    #[test]
    fn a_former_name_starts_the_same_kind() {
        assert_eq!(Starter::find("Task"), Some(Starter::SUBAGENT));
        assert_eq!(Starter::find("Bash"), None);
    }
}
