//! How far the user has come in a lesson, and the work that its steps set going.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Action, Attempt, ChartSubject, Draft, Library, LiveRun, Pace, Places, Proposal, Request, RunAction, Shell,
    USUAL_SPEED, actions_to_start, create_run,
};
use crate::{
    base::{Error, Result, files::Source},
    lab::{
        Experiment, Lesson, Run, holds_run,
        lesson::{Activity, Evidence, Notebook, Outcome, Step, Task},
        study::{Findings, Replays},
    },
    learn::StepKind,
    window::jobs::Latest,
};

/// Quick enough for a class, and slow enough to step in.
const BRISK: Pace = Pace::Seconds(0.5);
const LONGEST_ANSWER: usize = 2_000;
const LONGEST_NAME: usize = 60;

pub enum LessonAction {
    Begin(Box<Lesson>, Notebook),
    Library(Library),
    /// The step with this index.
    GoTo(usize),
    Guess(String),
    Write(String),
    Name(String),
    /// Sets the step's task going.
    Do,
    End,
}

pub struct LiveLesson {
    pub lesson: Lesson,
    pub notebook: Notebook,
    pub attempt: Attempt,
    /// Whether the task of the step on view is under way.
    pub is_working: bool,
    /// The step that this task trains the run to.
    pub until: Option<u64>,
    /// By the index of its step.
    pub outcome: Latest<usize, Result<Outcome>>,
    findings: Option<Arc<Findings>>,
    replays: Option<Arc<Replays>>,
    draft: Option<Draft>,
    saved: Notebook,
    /// The student's name, as it was last given to the run on view.
    signed: String,
}

/// Starts its run in `folder`, or in a new one among the user's data.
pub fn actions_to_begin(lesson: Lesson, folder: Option<PathBuf>, places: &Places) -> Result<Vec<Action>> {
    let run = create_run(lesson.experiment.clone(), folder, places)?;
    let training = lesson.head_start().map_or(RunAction::ToggleTraining, RunAction::TrainFor);
    Ok(vec![
        LessonAction::End.into(),
        Action::Adopt(run),
        LessonAction::Begin(lesson.into(), Notebook::default()).into(),
        training.into(),
    ])
}

/// If its run has been deleted, the answers stay, and the steps are there to be done again.
pub fn actions_to_resume(mut notebook: Notebook, places: &Places) -> Result<Vec<Action>> {
    let run = holds_run(&notebook.run).then(|| Run::open(&notebook.run)).transpose()?;
    let lesson = match Lesson::built_in(&notebook.lesson) {
        Some(built_in) => built_in?,
        None if notebook.lesson.is_empty() => run
            .as_ref()
            .and_then(|run| Lesson::of_attempt(&run.record.experiment))
            .ok_or_else(|| Error::input("the run of these answers is gone"))?,
        None => Lesson::parse(&Source::read(Path::new(&notebook.lesson))?)?,
    };
    if run.is_none() {
        notebook.pages.iter_mut().for_each(|page| page.is_done = false);
    }
    let run = run.map_or_else(|| create_run(lesson.experiment.clone(), None, places), Ok)?;
    Ok(vec![LessonAction::End.into(), Action::Adopt(run), LessonAction::Begin(lesson.into(), notebook).into()])
}

impl LiveLesson {
    /// `None` once it is time to hand in.
    pub fn step(&self) -> Option<&Step> {
        self.lesson.steps.get(self.notebook.at)
    }

    fn task(&self) -> Option<&Task> {
        self.step()?.task()
    }

    /// The setting that it asks the user to move.
    pub fn pointed(&self) -> Option<&'static str> {
        let Activity::Do { slider, .. } = &self.step()?.activity else { return None };
        slider.filter(|_| !self.is_working).map(|declared| declared.name)
    }

    /// Takes in how the comparison on view is going. Once that is not its own, the task is offered again.
    pub fn follow_comparison(&mut self, proposal: &Proposal, is_busy: bool, findings: Option<&Arc<Findings>>) {
        if let Some(Task::Compare(asked)) = self.task().filter(|_| self.is_working) {
            let is_own = proposal.base.is_some() && proposal.values == asked.values;
            self.findings = findings.filter(|_| is_own).cloned();
            self.follow_work(is_own && is_busy, self.findings.is_some());
        }
    }

    /// The same for the replays on view, and whether they are still growing.
    pub fn follow_replays(&mut self, replays: Option<&Replays>, is_busy: bool) {
        if let Some(&Task::Replay { origin, steps }) = self.task().filter(|_| self.is_working) {
            let finished = replays.filter(|it| !is_busy && (it.origin, it.steps) == (origin, steps));
            self.replays = finished.cloned().map(Arc::new);
            self.follow_work(is_busy, self.replays.is_some());
        }
    }

    fn follow_work(&mut self, is_busy: bool, is_done: bool) {
        self.is_working = is_busy && !is_done;
        if is_done {
            self.notebook.pages[self.notebook.at].is_done = true;
            self.go_to(self.notebook.at + 1);
        }
    }

    fn go_to(&mut self, step: usize) {
        (self.notebook.at, self.is_working, self.until) = (step.min(self.lesson.steps.len()), false, None);
        self.outcome = Latest::default();
    }

    /// Measures what a `see` step shows, once.
    fn observe(&mut self, run: &LiveRun) -> Result<()> {
        let at = self.notebook.at;
        let Some(Activity::See(Some(reading))) = self.step().map(|step| &step.activity) else { return Ok(()) };
        if self.notebook.pages[at].outcome.is_none() {
            let (reading, findings, replays) = (reading.clone(), self.findings.clone(), self.replays.clone());
            let evidence =
                Evidence { record: run.status.record.clone(), lineage: run.status.lineage.clone(), findings, replays };
            self.outcome.ask(at, move |stop| Ok(reading.take(&evidence, stop)));
            self.outcome.poll()?;
            self.notebook.pages[at].outcome = self.outcome.answer().and_then(|outcome| outcome.clone().ok());
        }
        Ok(())
    }
}

impl Shell {
    pub(super) fn guide(&mut self, action: LessonAction) -> Result<()> {
        match (action, &mut self.lesson) {
            (LessonAction::Begin(lesson, notebook), _) => self.begin(*lesson, notebook),
            (LessonAction::Library(library), _) => self.library = library,
            (LessonAction::GoTo(step), Some(live)) => {
                live.go_to(step);
                self.enter_step();
            }
            (LessonAction::Guess(answer), Some(live)) => {
                let at = live.notebook.at;
                live.notebook.pages.get_mut(at).into_iter().for_each(|page| page.answer = answer.clone());
                self.next.push(LessonAction::GoTo(at + 1));
            }
            (LessonAction::Write(answer), Some(LiveLesson { notebook, .. })) => {
                notebook
                    .pages
                    .get_mut(notebook.at)
                    .into_iter()
                    .for_each(|page| page.answer = answer.chars().take(LONGEST_ANSWER).collect());
            }
            (LessonAction::Name(name), Some(live)) => live.notebook.student = name.chars().take(LONGEST_NAME).collect(),
            (LessonAction::Do, Some(_)) => self.do_task()?,
            (LessonAction::End, _) => {
                self.keep_notebook();
                self.lesson = None;
            }
            (_, None) => {}
        }
        Ok(())
    }

    fn begin(&mut self, lesson: Lesson, earlier: Notebook) {
        // Its words count on the window as it opens, whatever the user had made of it.
        (self.pace, self.speed) = (Pace::default(), USUAL_SPEED);
        self.screen.search.clear();
        self.runs.overlays.clear();
        Library::remember(Path::new(&lesson.source), &mut self.disk);
        let mut notebook = Notebook::new(&lesson, earlier);
        if let Some(record) = self.runs.record().filter(|_| notebook.student.is_empty()) {
            notebook.student.clone_from(&record.experiment.student);
        }
        let (attempt, outcome, findings, replays, draft, signed) = Default::default();
        let saved = notebook.clone();
        self.lesson = Some(LiveLesson {
            lesson,
            notebook,
            attempt,
            is_working: false,
            until: None,
            outcome,
            findings,
            replays,
            draft,
            saved,
            signed,
        });
        self.enter_step();
    }

    /// The run on view has just been replaced. A challenge's run brings its goal with it.
    pub(super) fn follow_new_run(&mut self) {
        let Some(experiment) = self.runs.record().map(|record| record.experiment.clone()) else { return };
        if self.lesson.as_ref().is_some_and(|live| live.lesson.experiment.name != experiment.name) {
            self.keep_notebook();
            self.lesson = None;
        }
        match &mut self.lesson {
            Some(live) => {
                live.go_to(live.notebook.at);
                (live.attempt, live.signed) = Default::default();
                self.enter_step();
            }
            None => {
                Lesson::of_attempt(&experiment).into_iter().for_each(|lesson| self.begin(lesson, Notebook::default()))
            }
        }
    }

    /// Brings on view what the step speaks of.
    fn enter_step(&mut self) {
        let Some((live, record)) = self.lesson.as_ref().zip(self.runs.record()) else { return };
        if let Some(setting) = live.pointed() {
            self.previews.focus = Some(setting);
            self.next.when(record.experiment.method.step_kind == StepKind::Generation, Request::Generation);
        } else if matches!(live.task(), Some(Task::Goal(_))) {
            self.pace = BRISK;
            self.next.push(Request::Design);
        }
    }

    fn do_task(&mut self) -> Result<()> {
        let Some((live, run)) = self.lesson.as_mut().zip(self.runs.current.as_mut()) else { return Ok(()) };
        let Some(task) = live.task().cloned() else { return Ok(()) };
        match task {
            Task::Train { steps, ref changes, .. } => {
                let now = run.trainer.status().record;
                if live.until.is_none() {
                    task.prepare(&mut now.experiment.clone(), now.progress.step + 1)?;
                    let is_design = changes.iter().any(|change| change.is_of_design());
                    self.next.push(if is_design { Request::Design } else { Request::World });
                    run.edit(move |experiment, step| task.prepare(experiment, step));
                }
                run.trainer.train_until(*live.until.get_or_insert(now.progress.step + steps));
                (self.pace, self.past, self.playing) = (BRISK, None, true);
                if !live.lesson.planned.rivals().is_empty() {
                    self.screen.chart.subject = ChartSubject::Shares;
                }
            }
            // It starts from the lesson's own settings, whatever has been moved since, and from the user's seed.
            Task::Compare(asked) => {
                let base =
                    Some(Experiment { seed: Some(run.record().seed()), ..live.lesson.experiment.clone() }.into());
                let (setting, steps, criteria) = (asked.setting, asked.steps, vec![asked.criterion]);
                self.next.push(Proposal { setting, values: asked.values, steps, from_now: false, criteria, base });
            }
            Task::Replay { origin, steps } => self.next.push(Request::Replay { origin, steps }),
            Task::Goal(attempt) => {
                self.disk.add(|places| actions_to_start(*attempt, places));
                return Ok(());
            }
        }
        live.is_working = true;
        Ok(())
    }

    /// Call once a frame.
    pub fn advance_lesson(&mut self) -> Result<()> {
        let Some((live, run)) = self.lesson.as_mut().zip(self.runs.current.as_mut()) else { return Ok(()) };
        let at = live.notebook.at;
        if live.until.is_some_and(|until| run.record().progress.step >= until || run.record().is_spent()) {
            run.trainer.pause();
            live.follow_work(true, !run.status.stepping);
        }
        if live.signed != live.notebook.student {
            live.signed.clone_from(&live.notebook.student);
            let student = live.signed.trim().to_owned();
            run.edit(|experiment, _| {
                experiment.student = student;
                Ok(())
            });
        }
        let rated = live.attempt.advance(run);
        if let Some((challenge, stars, outcome)) = live.attempt.take_verdict(run) {
            self.library.award(&challenge, stars, &mut self.disk);
            let goal = live.lesson.steps.iter().position(|step| matches!(step.task(), Some(Task::Goal(_))));
            goal.into_iter().for_each(|goal| live.notebook.pages[goal].outcome = Some(outcome.clone()));
        }
        let observed = live.observe(run);
        live.notebook.run = std::path::absolute(&run.record().folder).unwrap_or_default();
        if live.notebook.at != at {
            self.enter_step();
        }
        self.keep_notebook();
        rated.and(observed)
    }

    pub(super) fn keep_notebook(&mut self) {
        let Some(live) = self.lesson.as_mut().filter(|live| live.notebook != live.saved && live.notebook.is_begun())
        else {
            return;
        };
        let draft = live.draft.get_or_insert_with(|| {
            self.drafts.begin(&self.disk.places, &format!("Answers to {:.60}.ron", live.lesson.title))
        });
        live.saved = live.notebook.clone();
        self.drafts.change(draft, live.notebook.clone());
    }
}
