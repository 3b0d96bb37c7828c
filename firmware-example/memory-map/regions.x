/* The regions that every board's memory.x declares, as symbols for the program and the tools. */
_model_start = ORIGIN(MODEL);
_model_end = ORIGIN(MODEL) + LENGTH(MODEL);
_input_start = ORIGIN(INPUT);
_workspace_start = ORIGIN(WORKSPACE);
_workspace_end = ORIGIN(WORKSPACE) + LENGTH(WORKSPACE);

ASSERT(ORIGIN(INPUT) + LENGTH(INPUT) == ORIGIN(WORKSPACE), "INPUT must end where WORKSPACE starts");
