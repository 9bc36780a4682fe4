//! Rules on scripts, stylesheets and pages.

mod addresses;
mod certainty;
mod data;

rules! {
    script_syntax,
    missing_import,
    missing_export,
    dropped_export,
    undeclared_name,
    unknown_component,
    unloaded_script,
    unserved_path,
    style_syntax,
    unsupported_style,
    unchecked_script,
    script_text,
    script_table,
    script_lookup,
    script_query,
}
