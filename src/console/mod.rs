pub fn run(_: crate::engine::Engine, _: bool, _: Option<crate::demo::Hospital>) -> crate::Result<()> {
    Ok(())
}
