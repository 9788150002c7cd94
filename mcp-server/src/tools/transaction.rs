use notes::{Error, Properties, Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;
use vault::Draft;

use crate::framework::{OperationContext, Tool};

const MAX_STEPS: usize = 1000;

/// Apply several writes as one operation, all or nothing. Each step sees the earlier ones.
#[derive(Deserialize, JsonSchema)]
struct Args {
    /// Each is {tool, ...that tool's arguments}, such as {"tool":"append_note","path":"A","content":"x"}
    operations: Vec<Step>,
}

#[derive(Deserialize, JsonSchema)]
struct Step {
    tool: String,
    #[serde(flatten)]
    arguments: Properties,
}

pub fn tool() -> Tool {
    Tool::operation(plan)
}

fn plan(draft: &mut Draft<'_>, operation: &OperationContext<'_>, args: Args) -> Result<()> {
    if args.operations.is_empty() {
        bail!(Invalid, "`operations` is empty; give at least one step");
    }
    if args.operations.len() > MAX_STEPS {
        bail!(
            TooLarge,
            "there are over {MAX_STEPS} steps; split the transaction"
        );
    }

    for (number, step) in (1..).zip(args.operations) {
        let in_step = |cause: Error| Error {
            message: format!("step {number}: {}", cause.message),
            ..cause
        };
        operation
            .plan_step(draft, &step.tool, step.arguments)
            .map_err(in_step)?;
    }
    Ok(())
}
