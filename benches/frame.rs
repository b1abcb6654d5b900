//! The window's own work for a frame, while training runs flat out: this thread's CPU time for
//! `App::update` and egui's tessellation, with no GL.

#[cfg(unix)]
fn main() -> tetrarium::Result<()> {
    use tetrarium::benchmarks::Load::*;
    [TwoHundredWells, DraggingASlider, TreeOfAMillionBirths, WatchAtGeneration100000]
        .into_iter()
        .try_for_each(unix::measure)
}

#[cfg(not(unix))]
fn main() {
    println!("this benchmark needs a Unix thread clock");
}

#[cfg(unix)]
mod unix {
    use std::time::Duration;

    use rustix::time::{ClockId, clock_gettime};
    use tetrarium::{
        Result,
        benchmarks::{Load, TrainingWindow, quantile},
    };

    const FRAMES: u32 = 900;
    const WARM_UP: usize = 30;
    const FRAME: Duration = Duration::from_micros(16_667);

    fn thread_milliseconds() -> f64 {
        let time = clock_gettime(ClockId::ThreadCPUTime);
        time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
    }

    pub fn measure(load: Load) -> Result<()> {
        let context = egui::Context::default();
        let mut window = TrainingWindow::under(load, &context)?;

        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1_600.0, 1_000.0)));
        let frame = |frame: u32| {
            let started = thread_milliseconds();
            let input = egui::RawInput { screen_rect, time: Some((FRAME * frame).as_secs_f64()), ..Default::default() };
            let output = context.run(input, |context| window.update(context));
            drop(context.tessellate(output.shapes, output.pixels_per_point));
            let spent = thread_milliseconds() - started;
            std::thread::sleep(FRAME);
            spent
        };
        let mut times = (0..FRAMES).map(frame).collect::<Vec<_>>().split_off(WARM_UP);
        times.sort_by(f64::total_cmp);
        let (mean, slow) = (times.iter().sum::<f64>() / times.len() as f64, quantile(&times, 0.99));
        println!("{load:?}: mean {mean:.2} ms, 99th percentile {slow:.2} ms");
        window.close()
    }
}
