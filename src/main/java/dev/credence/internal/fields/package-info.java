/** The values that mappings read of a record, and how JSON fills them. */
package dev.credence.internal.fields;
