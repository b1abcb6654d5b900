//! The groups in which settings are listed.

/// What a setting is about. The window groups settings by it, and picks their preview by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Mutation,
    /// Who has children, and how two parents combine.
    Breeding,
    /// What an evolved player is judged by.
    Fitness,
    /// What a reinforcement learner is paid for.
    Rewards,
    Games,
    Garbage,
    /// Shown in the Design tab.
    Design,
    /// Shown in the World tab, beside the islands.
    Islands,
    Species,
    Styles,
    Search,
    Learning,
    Exploring,
    Tuning,
    /// What is fixed when a run starts, such as the shape of the network.
    Setup,
    /// Memory and disk. These have no effect on what is learned.
    Limits,
    /// A group of an outside learner, with its title.
    Custom(&'static str),
}

impl Category {
    pub const fn title(self) -> &'static str {
        match self {
            Self::Mutation => "More on mutation",
            Self::Breeding => "Who has children",
            Self::Fitness => "What counts as fit",
            Self::Rewards => "Rewards",
            Self::Games => "The games",
            Self::Garbage => "The rising floor",
            Self::Design => "Senses and brain",
            Self::Islands => "Islands",
            Self::Species => "Species",
            Self::Styles => "Styles",
            Self::Search => "Search",
            Self::Learning => "Learning",
            Self::Exploring => "Exploring",
            Self::Tuning => "Tuning",
            Self::Setup => "Needs a restart",
            Self::Limits => "Memory and disk",
            Self::Custom(title) => title,
        }
    }

    /// Whether its settings change what a score means, so that scores cannot be compared across their values.
    pub fn changes_scoring(self) -> bool {
        matches!(self, Self::Fitness | Self::Rewards | Self::Games | Self::Garbage)
    }
}
