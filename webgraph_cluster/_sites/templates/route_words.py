"""Words with which sites name a kind of page, as against a topic, a place or a brand."""

PAGE_NUMBER_WORDS = ("page", "paged", "pg", "seite", "pagina", "pagenum", "offset", "start")
VERSION_WORDS = ("feed", "rss", "amp", "print", "embed")

ROUTE_WORDS = frozenset(
    (  # noqa: SIM905
        # Posts and their lists
        "blog blogs news article articles post posts story stories press press-releases archive "
        "archives tag tags topic topics category categories author authors publications search "
        # Shops
        "product products item items p dp c shop store stores collection collections catalog brand "
        "brands product-category product-tag manufacturer review reviews "
        # Other things that sites list
        "page pages event events job jobs careers recipe recipes video videos podcast podcasts "
        "gallery location locations people team staff case-studies user users profile members "
        "forum forums thread threads questions comments wiki docs api help faq glossary "
        # German, French, Spanish, Italian, Portuguese and Dutch
        "produkt produkte kategorie artikel rezepte marken autor presse veranstaltungen "
        "produit produits categorie actualites recette recettes marques auteur evenements "
        "producto productos categoria noticias receta recetas marcas etiqueta eventos "
        "prodotto prodotti notizie ricette eventi produto produtos receitas "
        "producten nieuws recepten merken vacatures"
    ).split()
)
