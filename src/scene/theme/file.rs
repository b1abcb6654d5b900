//! A theme as a file: colours, a font and a logo.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use tiny_skia::Pixmap;

use super::{
    ACCENT, ALERT, BACKGROUND, Colour, FAMILIES, GOAL, HEAT, LINE, NEGATIVE, NO_FAMILY, PANEL, PIECES, POSITIVE,
    Palette, QUIET, SOFT, TEXT, Theme,
};
use crate::{
    base::{
        Error, Result,
        files::{self, Catalogue, Format, Source},
    },
    catalogue, require,
    scene::{Fonts, Typeface},
};

pub static THEMES: Catalogue = catalogue!("theme" in "assets/themes": "night", "paper", "colour-blind",);

const LARGEST_FONT_MIB: u64 = 64;
const LARGEST_LOGO_MIB: u64 = 16;
const LONGEST_LOGO_SIDE: u32 = 4_096;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ThemeFile {
    #[serde(rename = "format")]
    _format: Format,
    #[serde(rename = "about")]
    _about: String,
    /// The built-in theme that gives the colours which this one leaves out.
    base: Option<String>,
    #[serde(alias = "colors")]
    colours: Colours,
    font: Option<PathBuf>,
    bold_font: Option<PathBuf>,
    logo: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Colours {
    background: Option<Hex>,
    panel: Option<Hex>,
    line: Option<Hex>,
    text: Option<Hex>,
    caption: Option<Hex>,
    quiet: Option<Hex>,
    accent: Option<Hex>,
    positive: Option<Hex>,
    negative: Option<Hex>,
    alert: Option<Hex>,
    goal: Option<Hex>,
    pieces: Vec<Hex>,
    families: Vec<Hex>,
    heat: Vec<Hex>,
}

/// `#rrggbb` or `#rgb`, with or without the `#`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct Hex(Colour);

impl TryFrom<String> for Hex {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let digits: Option<Vec<u32>> = text.trim().trim_start_matches('#').chars().map(|it| it.to_digit(16)).collect();
        let rgb = match digits.as_deref() {
            Some(short @ [_, _, _]) => short.iter().fold(0, |rgb, digit| (rgb << 8) | (digit * 0x11)),
            Some(long @ [_, _, _, _, _, _]) => long.iter().fold(0, |rgb, digit| (rgb << 4) | digit),
            _ => return Err(Error::Input(format!("`{text:.40}` is not a colour; write one like \"#5eead4\""))),
        };
        Ok(Self(Colour::hex(rgb)))
    }
}

impl Theme {
    /// A built-in name or a file. The paths in a file count from its folder.
    pub fn find(name: &str) -> Result<Self> {
        let source = THEMES.find(name)?;
        let file: ThemeFile = source.parse()?;
        let beside = |path: &Path| Path::new(&source.name).with_file_name("").join(path);
        let font = |field: &str, path: &Option<PathBuf>| {
            path.as_deref()
                .map(|path| read_font(&beside(path)).map_err(|error| source.blame(field, 0, error)))
                .transpose()
        };
        let logo = file.logo.as_deref().map(|path| read_logo(&beside(path))).transpose();
        Ok(Self {
            palette: file.palette(&source)?,
            fonts: Fonts::with(font("font", &file.font)?, font("bold_font", &file.bold_font)?),
            logo: logo.map_err(|error| source.blame("logo", 0, error))?,
        })
    }
}

impl ThemeFile {
    fn palette(&self, source: &Source) -> Result<Palette> {
        let mut palette = Palette::default();
        if let Some(name) = &self.base {
            let base = THEMES.built_in(name).map_err(|error| source.blame("base", 0, error))?;
            palette = base.parse::<Self>()?.palette(&base)?;
        }
        let given = &self.colours;
        let mut set = |role, hex: Option<Hex>| {
            hex.into_iter().for_each(|Hex(colour)| palette.set(role, colour));
            palette.resolve(role)
        };
        let (ground, ink) = (set(BACKGROUND, given.background), set(TEXT, given.text));
        // The base's greys would not suit another ground or ink, so those that are left out are mixed anew.
        let grey = |share| given.background.or(given.text).map(|_| Hex(ground.towards(ink, share)));
        let single = [
            (PANEL, given.panel.or(grey(0.05))),
            (LINE, given.line.or(grey(0.13))),
            (QUIET, given.quiet.or(grey(0.62))),
            (SOFT, given.caption.or(grey(0.8))),
            (ACCENT, given.accent),
            (POSITIVE, given.positive),
            (NEGATIVE, given.negative),
            (ALERT, given.alert),
            (GOAL, given.goal),
        ];
        single.into_iter().for_each(|(role, hex)| _ = set(role, hex));
        let families = [&[NO_FAMILY], &FAMILIES[..]].concat();
        let lists = [
            ("pieces", &PIECES[..], &given.pieces),
            ("families", &families, &given.families),
            ("heat", &HEAT, &given.heat),
        ];
        for (field, roles, colours) in lists {
            if colours.len() > roles.len() {
                let excess = format!("`{field}` takes at most {} colours, not {}", roles.len(), colours.len());
                return Err(source.blame(field, 0, Error::Input(excess)));
            }
            roles.iter().zip(colours).for_each(|(role, hex)| _ = set(*role, Some(*hex)));
        }
        Ok(palette)
    }
}

fn read_font(path: &Path) -> Result<Typeface> {
    Typeface::new(files::read_bytes(path, "font", LARGEST_FONT_MIB)?, 0)
        .ok_or_else(|| Error::unreadable(path, "it is damaged, or is not a TrueType or OpenType font with outlines"))
}

fn read_logo(path: &Path) -> Result<Pixmap> {
    let bytes = files::read_bytes(path, "logo", LARGEST_LOGO_MIB)?;
    // A small file can unpack to gigabytes, so its sides are read from its header first.
    if let Some((b"IHDR", sides)) = bytes.get(12..24).and_then(<[u8]>::split_first_chunk) {
        require!(
            sides.as_chunks().0.iter().all(|side| u32::from_be_bytes(*side) <= LONGEST_LOGO_SIDE),
            "{} is larger than the limit of 4096x4096 pixels for a logo",
            path.display()
        );
    }
    Pixmap::decode_png(&bytes)
        .map_err(|cause| Error::unreadable(path, format!("it is damaged, or is not a PNG ({cause})")))
}
