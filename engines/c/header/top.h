// Treeherd's C interface, for C99, C++11 and later. The manual is docs/c.md.
// Generated from engines/c/src and engines/c/header: do not edit.
//
// A pointer must be null or valid, and what a function writes to must overlap nothing else that it
// is given. A callback must return, on the thread that called it. All else is checked.
//
// A function with a `capacity` and a `count` lists things: it writes as many as fit, and counts
// them all. With a capacity of zero it only counts.

#ifndef TREEHERD_H
#define TREEHERD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
