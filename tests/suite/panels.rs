//! What the window does before it opens. Its panels are tested beside their code.

use crate::support::Desk;

#[test]
fn with_no_display_the_program_points_to_train() {
    if cfg!(target_os = "linux") {
        let desk = Desk::new();
        let output = desk.command("").output().unwrap();
        assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("tetrarium train"));
        assert!(!desk.path("data").exists());
    }
}
