//! The user's own lessons, and the stars that they have earned.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{Action, DiskJobs, LessonAction, Places, timed_entries, write_anywhere};
use crate::{
    base::{
        Result,
        files::{self, Format, Source},
    },
    lab::Lesson,
};

const MOST_REMEMBERED: usize = 30;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LibraryFile {
    format: Format,
    /// The most that each challenge has earned, by its name.
    stars: BTreeMap<String, usize>,
    /// The lessons that were opened from elsewhere, the latest last.
    opened: Vec<PathBuf>,
}

#[derive(Clone)]
pub struct OwnLesson {
    pub path: PathBuf,
    pub title: String,
    /// The name of its challenge, and how many stars that has.
    pub challenge: Option<(String, usize)>,
}

#[derive(Clone, Default)]
pub struct Library {
    pub stars: BTreeMap<String, usize>,
    pub own: Vec<OwnLesson>,
}

impl LibraryFile {
    fn read(places: &Places) -> Result<Self> {
        let file = places.library();
        if file.exists() { Source::read(&file)?.parse() } else { Ok(Self::default()) }
    }
}

impl Library {
    /// A lesson with a mistake is listed by its file's name, and says what is wrong when it is opened.
    pub fn read(places: &Places) -> Result<Vec<Action>> {
        let LibraryFile { stars, opened, .. } = LibraryFile::read(places)?;
        let is_ron = |path: &PathBuf| files::has_extension(path, "ron");
        let mut paths = timed_entries(&places.lessons());
        paths.extend(opened);
        let listed = |path: PathBuf| {
            let source = Source::read(&path).ok().filter(Lesson::is_in)?;
            let lesson = Lesson::parse(&source).ok();
            let challenge = lesson
                .as_ref()
                .and_then(|it| it.planned.challenge.as_ref())
                .map(|it| (it.name.clone(), it.goal.stars.len()));
            Some(OwnLesson { title: lesson.map_or_else(|| files::short_name(&path), |it| it.title), path, challenge })
        };
        Ok(vec![
            LessonAction::Library(Self { stars, own: paths.into_iter().filter(is_ron).filter_map(listed).collect() })
                .into(),
        ])
    }

    /// The file is read again first, since another window may have added to it.
    fn change(disk: &mut DiskJobs, change: impl FnOnce(&mut LibraryFile) + Send + 'static) {
        disk.add(|places| {
            let mut file = LibraryFile::read(places)?;
            change(&mut file);
            write_anywhere(&places.library(), &file).and_then(|()| Self::read(places))
        });
    }

    pub fn award(&mut self, challenge: &str, stars: usize, disk: &mut DiskJobs) {
        if stars > self.stars.get(challenge).copied().unwrap_or(0) {
            let name = challenge.to_owned();
            self.stars.insert(name.clone(), stars);
            Self::change(disk, move |file| {
                _ = file.stars.entry(name).and_modify(|most| *most = stars.max(*most)).or_insert(stars)
            });
        }
    }

    pub fn remember(lesson: &Path, disk: &mut DiskJobs) {
        let lesson = lesson.to_owned();
        if lesson.is_absolute() {
            Self::change(disk, move |file| {
                file.opened.retain(|known| *known != lesson);
                file.opened.push(lesson);
                file.opened.drain(..file.opened.len().saturating_sub(MOST_REMEMBERED));
            });
        }
    }
}
