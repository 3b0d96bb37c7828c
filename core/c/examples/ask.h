#ifndef ASK_H
#define ASK_H

#include "hcnn.h"

// Answers each line of standard input with a line of JSON, as `trainer ask --json` does.
hcnn_status ask_each_line(hcnn_engine *engine);

#endif
