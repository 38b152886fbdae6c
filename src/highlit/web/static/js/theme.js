// A classic script that blocks rendering, so that a page never flashes in the other theme.
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
