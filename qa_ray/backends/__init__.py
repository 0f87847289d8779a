"""The protocols, implemented on CTranslate2, and the bundles that hold their weights."""
