#pragma once

#include "io/writers.h"
