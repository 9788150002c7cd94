//! The parameters of a request.

use std::collections::HashMap;

use url::form_urlencoded;

use super::refusal::OAuthError;

/// The fields of a query or form. As OAuth demands, an empty one counts as missing.
pub struct Fields(HashMap<String, String>);

impl Fields {
    /// Reads `a=1&b=2`, in which no name may come twice.
    pub fn parse(encoded: &[u8]) -> Result<Fields, OAuthError> {
        let mut fields = HashMap::new();
        for (name, value) in form_urlencoded::parse(encoded).into_owned() {
            if value.is_empty() {
                continue;
            }
            if fields.insert(name, value).is_some() {
                return Err(OAuthError::RepeatedParameter);
            }
        }
        Ok(Fields(fields))
    }

    /// A field's value, which is never empty.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub(super) fn require(&self, name: &str) -> Result<&str, OAuthError> {
        self.get(name).ok_or(OAuthError::MissingParameter)
    }
}
