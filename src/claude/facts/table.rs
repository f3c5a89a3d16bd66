//! An enum that is declared by its table, so that no variant can lack its row.

/// Declares a `Copy` enum with one variant a row, its list `ALL`, and the private look-ups `row`
/// and `variant_name`.
macro_rules! table {
    ($(#[$meta:meta])* pub enum $name:ident: $row:ty { $($variant:ident => $value:expr,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($variant,)+
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)+];

            const fn row(self) -> $row {
                match self {
                    $(Self::$variant => $value,)+
                }
            }

            const fn variant_name(self) -> &'static str {
                match self {
                    $(Self::$variant => stringify!($variant),)+
                }
            }
        }
    };
}

pub(super) use table;
