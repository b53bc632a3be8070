#ifndef CONCLAVE_EXPORT_H
#define CONCLAVE_EXPORT_H

// Starts the definition of a function that JavaScript calls under the same name.
#define EXPORT(type, name) __attribute__((export_name(#name))) type name

#endif
