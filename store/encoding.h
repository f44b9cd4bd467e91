#pragma once
#include "store/record.h"
