mod known_answers;
mod vector_path;
