//! The bundled fonts and a theme's own, and which of them draws each letter.

use std::sync::LazyLock;

use ab_glyph::{Font as _, FontArc, FontVec, GlyphId, PxScale, PxScaleFont};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Font {
    Regular,
    Bold,
    /// For numbers that change: its digits keep their places.
    Mono,
}

impl Font {
    pub const ALL: [Self; 3] = [Self::Regular, Self::Bold, Self::Mono];

    pub fn bytes(self) -> &'static [u8] {
        match self {
            Self::Regular => include_bytes!("../../assets/fonts/Inter-Regular.otf"),
            Self::Bold => include_bytes!("../../assets/fonts/Inter-SemiBold.otf"),
            Self::Mono => include_bytes!("../../assets/fonts/JetBrainsMono-Regular.ttf"),
        }
    }

    /// The bundled font at a size. It gives a line its height and its baseline in every theme.
    pub fn sized(self, size: f32) -> PxScaleFont<&'static FontArc> {
        self.bundled().sized(size)
    }

    fn bundled(self) -> &'static Typeface {
        static BUNDLED: LazyLock<[Typeface; 3]> = LazyLock::new(|| {
            Font::ALL.map(|font| {
                let font = FontArc::try_from_slice(font.bytes()).expect("the bundled fonts are valid");
                Typeface { em: font.units_per_em().expect("the bundled fonts state their em"), font, index: 0 }
            })
        });
        &BUNDLED[self as usize]
    }
}

/// One font of a font file.
#[derive(Clone, Debug)]
pub struct Typeface {
    font: FontArc,
    em: f32,
    /// Its place in a file that holds several.
    pub index: u32,
}

impl Typeface {
    /// `None` if it cannot be drawn: it is damaged, or has pictures in place of outlines.
    pub fn new(bytes: Vec<u8>, index: u32) -> Option<Self> {
        let font = FontArc::new(FontVec::try_from_vec_and_index(bytes, index).ok()?);
        let has_outlines = (0..font.glyph_count()).any(|glyph| font.outline(GlyphId(glyph as u16)).is_some());
        let em = font.units_per_em().filter(|_| has_outlines && font.height_unscaled() > 0.0)?;
        Some(Self { font, em, index })
    }

    pub fn bytes(&self) -> &[u8] {
        self.font.font_data()
    }

    /// With an em of `size`, which is how egui and SVG count too.
    pub fn sized(&self, size: f32) -> PxScaleFont<&FontArc> {
        self.font.as_scaled(PxScale::from(size * self.font.height_unscaled() / self.em))
    }
}

/// A letter's shape in one of the typefaces of a [`Font`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Glyph {
    pub typeface: usize,
    pub id: GlyphId,
}

/// For each [`Font`], the typefaces that are tried in turn for a letter.
#[derive(Clone, Debug)]
pub struct Fonts([Vec<Typeface>; 3]);

impl Default for Fonts {
    fn default() -> Self {
        Self::with(None, None)
    }
}

impl Fonts {
    /// A theme's own come before the bundled ones, except for figures, whose digits must stay equally wide.
    pub fn with(regular: Option<Typeface>, bold: Option<Typeface>) -> Self {
        let [regular, bold] = [regular.as_ref(), bold.as_ref()];
        let chains = [
            [regular, Some(Font::Regular.bundled()), bold],
            [bold, regular, Some(Font::Bold.bundled())],
            [Some(Font::Mono.bundled()), regular, bold],
        ];
        Self(chains.map(|chain| chain.into_iter().flatten().cloned().collect()))
    }

    /// For the letters that all the others lack.
    pub fn add_fallback(&mut self, typeface: &Typeface) {
        self.0.iter_mut().for_each(|chain| chain.push(typeface.clone()));
    }

    pub fn typefaces(&self, font: Font) -> &[Typeface] {
        &self.0[font as usize]
    }

    pub fn has(&self, font: Font, letter: char) -> bool {
        self.glyph(font, letter).id.0 != 0
    }

    /// If none has the letter, the first one's mark for a missing letter.
    pub(super) fn glyph(&self, font: Font, letter: char) -> Glyph {
        let typefaces = self.typefaces(font).iter().enumerate();
        let mut glyphs = typefaces.map(|(typeface, it)| Glyph { typeface, id: it.font.glyph_id(letter) });
        glyphs.find(|glyph| glyph.id.0 != 0).unwrap_or(Glyph { typeface: 0, id: GlyphId(0) })
    }
}
