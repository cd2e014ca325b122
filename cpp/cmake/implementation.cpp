#include <enforce/implementation.hpp>
