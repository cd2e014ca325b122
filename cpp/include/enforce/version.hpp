// The release that these headers belong to.
#pragma once

/// major * 10000 + minor * 100 + patch
#define ENFORCE_VERSION 300
