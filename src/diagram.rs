//! Plain data that says what to show. Players and learners fill it in; `scene` lays it out.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Diagram {
    #[default]
    Nothing,
    Graph(Graph),
    Bars(Bars),
    HeatMap(HeatMap),
    Windows(Windows),
    Spreads(Spreads),
    Bands(Bands),
    Wells(Wells),
    Trace(Trace),
    Archive(Archive),
    Well(WellPicture),
    Keypad(Keypad),
    Correction(Correction),
    Cloud(Cloud),
    Culling(Culling),
    /// Words, wrapped to fit.
    Note(String),
    /// Upright views, in as many columns as suit the room.
    Tiled(Vec<Diagram>),
    /// Views side by side, each with its share of the width.
    Across(Vec<(f32, Diagram)>),
    /// Views one under another, each with its share of the height.
    Down(Vec<(f32, Diagram)>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// What to call the newly grown edges, and their genes.
    pub growth: Option<(String, Vec<usize>)>,
    /// Whether each activation is that for one move, less that for another.
    pub is_difference: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Empty for a hidden node.
    pub label: String,
    /// Its column: 0 for the inputs, highest for the outputs.
    pub layer: usize,
    pub activation: f32,
    /// Switched off by hand.
    pub off: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    /// Indices into the graph's nodes.
    pub from: usize,
    pub to: usize,
    pub weight: f32,
    /// Which of its player's genes that is.
    pub gene: usize,

    /// Set by [`Diagram::mark_changes`].
    pub changed: bool,
}

/// Signed values on one scale.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bars {
    pub title: String,
    pub bars: Vec<Bar>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bar {
    pub label: String,
    /// NaN leaves the bar out.
    pub value: f32,
    /// Shown on hover.
    pub detail: String,
    pub highlighted: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct HeatMap {
    pub title: String,
    pub columns: usize,
    /// Row by row from the top. NaN leaves a cell blank.
    pub values: Vec<f32>,
    /// Cells to outline.
    pub marked: Vec<usize>,
    pub unit: String,
    pub across: Ruler,
    pub down: Ruler,
}

/// An axis's name, and a label for each of its cells. With no name it is left out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ruler {
    pub name: String,
    pub ticks: Vec<String>,
}

impl Ruler {
    pub fn new(name: &str, ticks: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { name: name.into(), ticks: ticks.into_iter().map(|tick| tick.to_string()).collect() }
    }
}

/// A well, with numbers and marks on its cells. A cell is a (column, row).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WellPicture {
    pub title: String,
    pub columns: usize,
    pub rows: usize,
    /// From the floor up; bit 0 is the leftmost cell.
    pub filled: Vec<u16>,
    pub shading: Option<Shading>,
    pub overlays: Vec<Overlaid>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shading {
    pub values: Vec<((usize, usize), f32)>,
    /// Follows a value on hover.
    pub what: String,
    /// What it means to be below zero, and above.
    pub ends: [String; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Overlaid {
    pub label: String,
    pub cells: Vec<(usize, usize)>,
    /// Its letter and its place in the set, if the cells are a piece.
    pub piece: Option<(char, u8)>,
}

/// Each key's name, its value unless it is blocked, and whether it is pressed.
#[derive(Clone, Debug, PartialEq)]
pub struct Keypad(pub Vec<(&'static str, Option<f32>, bool)>);

/// One update of a table: new = old + rate × (reward + weight × next − old).
#[derive(Clone, Debug, PartialEq)]
pub struct Correction {
    pub state: WellPicture,
    pub old: f32,
    pub reward: f32,
    pub next: f32,
    pub weight: f32,
    pub rate: f32,
    pub new: f32,
}

/// Players as dots, by two of their weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cloud {
    pub title: String,
    pub axes: [String; 2],
    /// Each with whether it was kept.
    pub dots: Vec<([f32; 2], bool)>,
    pub arrows: Vec<[[f32; 2]; 2]>,
    /// The names of the other dots, the kept ones and the arrows.
    pub key: [String; 3],
}

/// A generation's fitness, best first, each with whether that player lives on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Culling(pub Vec<(f64, bool)>);

impl Graph {
    /// Whether the node of this index is hidden, and has only newly grown edges.
    pub fn has_grown(&self, node: usize) -> bool {
        let mut links = self.edges.iter().filter(|edge| edge.to == node || edge.from == node).peekable();
        self.nodes[node].label.is_empty() && links.peek().is_some() && links.all(|edge| self.is_new(edge))
    }

    pub fn is_new(&self, edge: &Edge) -> bool {
        self.growth.iter().any(|(_, genes)| genes.contains(&edge.gene))
    }

    /// This, with the activations of the same network for another move taken away.
    pub fn less(&self, other: &Self) -> Self {
        let mut difference = Self { is_difference: true, ..self.clone() };
        difference.nodes.iter_mut().zip(&other.nodes).for_each(|(node, other)| node.activation -= other.activation);
        difference
    }
}

/// Distributions on one axis that runs from -1 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Spreads {
    pub title: String,
    pub rows: Vec<Spread>,
    /// How many of each row's samples, from the first, to pick out.
    pub kept: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Spread {
    pub label: String,
    /// What it has been, ending with what it is.
    pub bells: Vec<Bell>,
    pub samples: Vec<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bell {
    pub mean: f32,
    pub deviation: f32,
}

/// How a whole has been shared among groups over time.
#[derive(Clone, Debug, PartialEq)]
pub struct Bands {
    pub title: String,
    /// Oldest first, each in order of group.
    pub columns: Vec<Vec<Band>>,
    /// Shown on hover, for the groups of the last column.
    pub details: Vec<(u64, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    pub group: u64,
    pub size: f32,
}

impl HeatMap {
    /// Values that have no layout of their own, folded into a block about three times as high as wide.
    pub fn folded(title: impl Into<String>, values: Vec<f32>) -> Self {
        let columns = (values.len() / 3).isqrt().max(1);
        Self { title: title.into(), columns, values, ..Self::default() }
    }
}

/// A window that slides across a well, and gives a verdict at each place.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Windows {
    pub title: String,
    pub columns: usize,
    /// From the floor up; bit 0 is the leftmost cell.
    pub rows: Vec<u16>,
    /// The (column, row) of the cells just placed.
    pub piece: Vec<(usize, usize)>,
    /// Of the window, in columns.
    pub width: usize,
    /// From the left. NaN where the window has no say.
    pub verdicts: Vec<f32>,
}

/// Small wells in a grid.
#[derive(Clone, Debug, PartialEq)]
pub struct Wells {
    pub title: String,
    /// The cells of each that are on view.
    pub columns: usize,
    pub rows: usize,
    /// Room is kept for this many, so that the picture holds still as they come and go.
    pub places: usize,
    pub wells: Vec<Thumbnail>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Thumbnail {
    /// From the floor up; bit 0 is the leftmost cell.
    pub rows: Vec<u16>,
    /// The (column, row) of cells to pick out.
    pub piece: Vec<(usize, usize)>,
    pub caption: String,
    /// From calm at 0 to alarming at 1.
    pub heat: f32,
    pub marked: bool,
}

/// A value as it has changed, oldest first.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    pub title: String,
    pub values: Vec<f32>,
    /// How many values fill its width.
    pub span: usize,
    /// The labelled lines, rising. The first and the last bound the picture.
    pub levels: Vec<(f32, String)>,
}

/// A square grid of playing styles, and who holds each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Archive {
    /// Across, then up.
    pub axes: [ArchiveAxis; 2],
    pub size: usize,
    /// The column and row of each that is held, with its holder's rank and fitness.
    pub cells: Vec<([usize; 2], u32, f64)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ArchiveAxis {
    pub name: String,
    pub ends: [String; 2],
}

impl Diagram {
    /// The first that it holds.
    pub fn graph_mut(&mut self) -> Option<&mut Graph> {
        match self {
            Self::Graph(graph) => Some(graph),
            Self::Across(parts) | Self::Down(parts) => parts.iter_mut().find_map(|(_, part)| part.graph_mut()),
            _ => None,
        }
    }

    pub fn labelled_bars(title: &str, labels: &[String], values: &[f32]) -> Self {
        let bar = |(label, &value): (&String, _)| Bar { label: label.clone(), value, ..Bar::default() };
        Self::Bars(Bars { title: title.into(), bars: labels.iter().zip(values).map(bar).collect() })
    }

    /// Marks the edges that none of `parents` has with the same weight.
    pub fn mark_changes(&mut self, parents: &[Diagram]) {
        match self {
            Self::Graph(graph) => {
                for edge in &mut graph.edges {
                    edge.changed = !parents.is_empty() && !parents.iter().any(|parent| parent.has(edge));
                }
            }
            Self::Across(parts) | Self::Down(parts) => {
                parts.iter_mut().for_each(|(_, part)| part.mark_changes(parents))
            }
            _ => {}
        }
    }

    fn has(&self, edge: &Edge) -> bool {
        match self {
            Self::Graph(graph) => {
                graph.edges.iter().any(|own| (own.from, own.to, own.weight) == (edge.from, edge.to, edge.weight))
            }
            Self::Across(parts) | Self::Down(parts) => parts.iter().any(|(_, part)| part.has(edge)),
            _ => false,
        }
    }
}
