rootProject.name = "profiles"
