/** Avro and Protobuf records, and the registry that has their schemas. */
package dev.credence.internal.schema;
