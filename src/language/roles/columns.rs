//! What the columns of the network's scores stand for.

use super::Role;
use crate::language::learnt::chain::Chain;

pub const ROLES: Chain = Chain::new(0, Role::ALL.len());
pub const CODE: Chain = Chain::new(ROLES.end(), 2);
pub const VALUES: Chain = Chain::new(CODE.end(), 2);
/// The words that a name for the text is made of.
pub const NAMING: Chain = Chain::new(VALUES.end(), 2);
pub const ALL: [Chain; 4] = [ROLES, CODE, VALUES, NAMING];

/// In the chains of two classes, the class that the chain is named for.
pub const MARKED: usize = 1;

/// After the chains there is a column for each [`Trait`](super::Trait).
pub const FIRST_TRAIT: usize = NAMING.end();
