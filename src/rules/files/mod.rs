//! Files that cannot be found or read.

rules! {
    xml_syntax,
    xml_slip,
    file_encoding,
    invalid_operation,
    ignored_element,
    sql_syntax,
    unsupported_sql,
    unsafe_sql,
    invalid_modinfo,
    undefined_criteria,
    missing_file,
}
