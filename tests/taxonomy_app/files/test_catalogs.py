import json

import pytest

from taxonomy_app.files.arrays import pack, unpack
from taxonomy_app.files.reading import live_tree
from tests.files import catalog_of, places_of, reading, reasons, values_of

SHOPIFY = """\
Handle,Title,Body (HTML),Vendor,Type,Tags,Option1 Name,Option1 Value,Variant SKU,Variant Price,Image Src,\
Fabric (product.metafields.shopify.fabric)
top,Varsity Top,<p>Soft</p>,Alder,Tops,"women, sale",Size,Small,T-S,60,https://a.test/1.jpg,cotton; wool
top,,,,,,,Large,T-L,55,,
top,,,,,,,,,,https://a.test/2.jpg,
ring,Gold Ring,,Birch,Rings,,Title,Default Title,R,20,,
cap,Cap,,Birch,Hats,,Colour,Red,C,9,,
"""
WOOCOMMERCE = r"""ID,Type,SKU,Name,Regular price,Categories,Parent,Attribute 1 name,Attribute 1 value(s)
12,variation,tee-red,Tee - Red,20,,tee,Color,Red
10,variable,tee,Tee,,"Clothing, Clothing > Tees, Sale",,Color,"Red, Blue\, dark"
11,variation,,Tee - Blue,25,,id:10,Color,"Blue\, dark"
20,simple,towel,Towel,9,"Bed &amp; Bath > Pots\, Pans",,,
21,simple,mat,Mat,5,Bed & Bath,,,
"""
MAGENTO = r"""sku,attribute_set_code,product_type,categories,name,price,qty,additional_attributes,configurable_variations
J-M,Top,simple,Default Category/Men/Tops,Jacket M,50,9,"has_options=0,size=M=38",
J,Top,configurable,"Default Category/Men/Tops,Default Category/Sale,Default Category",Jacket,50,0,climate=Cool|Windy,"sku=J-M,size=M=38"
P,Gear,simple,"Default Category/Pots, Pans/1\/2 inch",Pot,9,3,,
"""  # noqa: E501
AKENEO = """\
sku;family;parent;categories;enabled;name-de_DE;name-en_US;description-en_US;price-EUR;price-USD;style
A1;shirts;;tshirts,goodies;1;Hemd;Shirt;Nice;10.00;14.00;vneck,short
B1;mugs;B;goodies;1;Becher;Mug;Nice;5.00;6.00;
B2;mugs;B;goodies;1;Becher;Mug;Nice;5.00;6.00;
"""
GOOGLE = """<?xml version="1.0"?><rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title>
<item><g:id>1</g:id><title>Red boot</title><g:price>195.6 EUR</g:price><g:item_group_id>B</g:item_group_id>
<g:product_type>Men &gt; Boots</g:product_type><g:product_type>Sale</g:product_type><g:brand>Alder</g:brand></item>
<item><g:id>2</g:id><title>Blue boot</title><g:price>20 EUR</g:price><g:item_group_id>B</g:item_group_id>
<g:product_type>Women &gt; Boots</g:product_type><g:shipping><g:price>4 EUR</g:price></g:shipping></item>
</channel></rss>"""


def test_shopify_rows_fold_by_handle():
    result = reading("catalog", SHOPIFY)
    catalog = result.value
    assert (result.options.platform, result.account.folded, catalog.ids) == ("shopify", 2, ["top", "ring", "cap"])
    assert {attribute.name: values_of(catalog, attribute.name)["top"] for attribute in catalog.attributes} == {
        "Category": ["Tops"],
        "Vendor": ["Alder"],
        "Tags": ["sale", "women"],
        "Price": ["55"],
        "Fabric": ["cotton", "wool"],
        "Size": ["Large", "Small"],
        "Colour": [],
    }
    assert catalog.positions(["T-L", "ring", "nope"]).tolist() == [0, 1, -1]


def test_woocommerce_variations_fold_into_their_parents():
    catalog = catalog_of(WOOCOMMERCE)
    assert dict(zip(catalog.ids, catalog.titles, strict=True)) == {"10": "Tee", "20": "Towel", "21": "Mat"}
    assert values_of(catalog, "Color")["10"] == ["Blue, dark", "Red"]


def test_woocommerce_entities_and_escaped_commas_make_no_twins():
    assert places_of(WOOCOMMERCE) == {
        "10": {("Clothing", "Tees"), ("Sale",)},
        "20": {("Bed & Bath", "Pots, Pans")},
        "21": {("Bed & Bath",)},
    }


def test_magento_children_fold_and_values_keep_their_equals_signs():
    catalog = catalog_of(MAGENTO)
    assert values_of(catalog, "size") == {"J": ["M=38"], "P": []}
    assert values_of(catalog, "climate")["J"] == ["Cool", "Windy"]
    assert not {"qty", "has_options", "product_type"} & {attribute.name for attribute in catalog.attributes}
    assert places_of(MAGENTO) == {"J": {("Men", "Tops"), ("Sale",)}, "P": {("Pots, Pans", "1/2 inch")}}


def test_akeneo_takes_one_language_and_currency_and_folds_product_models():
    catalog = catalog_of(AKENEO)
    assert dict(zip(catalog.ids, catalog.titles, strict=True)) == {"A1": "Shirt", "B": "Mug"}
    assert (catalog.attribute("price").numbers.tolist(), catalog.attribute("price").unit) == ([5, 10], "€")
    assert values_of(catalog, "style")["A1"] == ["short", "vneck"]


def test_a_google_feed_folds_on_item_group_only_on_request():
    assert places_of(GOOGLE, "feed.xml") == {"1": {("Men", "Boots"), ("Sale",)}, "2": {("Women", "Boots")}}
    price = catalog_of(GOOGLE, "feed.xml").attribute("price")
    assert (price.numbers.tolist(), price.unit) == ([20, 195.6], "€")
    assert catalog_of(GOOGLE, "feed.xml", columns={"item_group_id": "parent"}).ids == ["B"]


def test_a_google_table_may_keep_the_prefix():
    text = "g:id\tg:title\tg:product_type\tg:brand\tg:image_link\n1\tBoot\tMen > Boots\tAlder\thttps://a.test/1\n"
    assert places_of(text) == {"1": {("Men", "Boots")}}
    assert values_of(catalog_of(text), "brand") == {"1": ["Alder"]}


def test_a_variant_with_two_parents_makes_no_product_without_rows():
    assert catalog_of("id,group\na,G\na,H\n", columns={"group": "parent"}).ids == ["H"]


def test_ids_that_look_like_equal_numbers_are_four_products():
    assert catalog_of("id,title\n0042,a\n42,b\n7.50,c\n7.5,d\n").ids == ["0042", "42", "7.50", "7.5"]


def test_a_row_per_category_is_one_product_that_keeps_its_branches_and_its_sales():
    result = reading("catalog", "id,title,category,sales\n1,Desk,Office,7\n2,Cot,Kids,1\n1,Desk,Kids,7\n")
    live = live_tree(result.value)
    assert list(reasons(result, "folded").values()) == [[4]]
    assert (live.catalog.popularity.tolist(), live.catalog.bounds(1).tolist()) == ([7, 1], [2, 1])


def test_derived_ids_survive_new_rows_a_new_order_and_new_prices():
    def ids(*rows):
        catalog = catalog_of("\n".join(["name,colour,price", *rows]))
        return {
            (title, *values_of(catalog, "colour")[id_]): id_
            for id_, title in zip(catalog.ids, catalog.titles, strict=True)
        }

    before = ids("Pot,Red,5", "Pan,Red,6", "Pan,Blue,7")
    after = ids("Wok,Red,1", "Pan,Blue,9", "Pan,Red,8", "Pot,Red,4")
    assert len(set(before.values())) == 3
    assert before.items() <= after.items()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Men > Boots", "Women > Boots"], [{("Men", "Boots")}, {("Women", "Boots")}]),
        (["Pots, Pans", "1/2 inch", "Guides\\Manuals"], [{("Pots, Pans",)}, {("1/2 inch",)}, {("Guides\\Manuals",)}]),
        (["Home/Pots", "Home/Pans"], [{("Home", "Pots")}, {("Home", "Pans")}]),
        (["A > 1/2 inch, B > C", "B > Pots, Pans"], [{("A", "1/2 inch"), ("B", "C")}, {("B", "Pots, Pans")}]),
        (["A>B|Sale", "A"], [{("A", "B"), ("Sale",)}, {("A",)}]),
        (["['A', \"Men's\"]", "['A', 'C']"], [{("A", "Men's")}, {("A", "C")}]),
        ([["A", "B"], ["A", "C"]], [{("A", "B")}, {("A", "C")}]),
        ([["A", "B"], ["B", "A"]], [{("A",), ("B",)}] * 2),
        ([["A", "A > B"], ["C"]], [{("A", "B")}, {("C",)}]),
    ],
)
def test_paths_are_split_only_where_the_column_shows_how(cells, expected):
    records = [{"id": number, "categories": cell} for number, cell in enumerate(cells)]
    assert list(places_of(json.dumps(records), "a.json").values()) == expected


def test_level_columns_are_the_tree_and_attributes_too():
    text = "id,articleType,subCategory,masterCategory\n1,Shirts,Topwear,Apparel\n2,,A > B,Apparel\n"
    assert places_of(text) == {"1": {("Apparel", "Topwear", "Shirts")}, "2": {("Apparel", "A > B")}}
    assert values_of(catalog_of(text), "articleType") == {"1": ["Shirts"], "2": []}


def test_a_coarse_product_type_is_no_level():
    text = "id,category,product_type\n1,Pots,simple\n2,Pans,simple\n3,Woks,bundle\n"
    assert places_of(text)["1"] == {("Pots",)}


def test_newer_shopify_columns_and_a_hardly_used_standard_category():
    rows = "".join(f"Top {n},top-{n},Alder,{'Apparel > Tops' * (n == 0)},Tops,Size,S,5\n" for n in range(3))
    text = f"Title,URL handle,Vendor,Product category,Type,Option1 name,Option1 value,Price\n{rows}"
    assert places_of(text) == {f"top-{n}": {("Tops",)} for n in range(3)}


def test_a_german_woocommerce_export_is_recognised():
    header = (
        "ID,Artikelnummer,Name,Regulärer Preis,Kategorien,Übergeordnetes\xa0Produkt,Attribut 1 Name,Attribut 1 Wert(e)"
    )
    text = f'{header}\n1,h,Hemd,,Herren > Hemden,,Farbe,"Rot, Blau"\n2,h-r,Hemd rot,"9,90",,h,Farbe,Rot\n'
    assert places_of(text) == {"1": {("Herren", "Hemden")}}
    assert values_of(catalog_of(text), "Regulärer Preis") == {"1": ["9.9"]}


def test_only_what_a_shopper_could_browse_by_is_an_attribute():
    header = ",sku,title,brand,description,image,added,supplier_id,model,barcode,size,weight (kg),stock"
    rows = (
        f"{n},S{n},Red pot {n},B{n % 3},Fine,https://a.test/{n},2025-01-0{n % 9 + 1},{n % 4},M-{n},{n:013},"
        f"{['38', '40', 'XL'][n % 3]},{n % 7}.5,{n % 5}"
        for n in range(60)
    )
    catalog = catalog_of("\n".join([header, *rows]))
    found = {attribute.name: (attribute.numbers is not None, attribute.unit) for attribute in catalog.attributes}
    assert found == {"brand": (False, ""), "size": (False, ""), "weight (kg)": (True, "kg")}


def test_a_one_word_title_is_joined_by_a_short_description():
    rows = "".join(f"{n},MODEL{n},Bar table\n" for n in range(50))
    assert catalog_of(f"id,name,short_description\n{rows}").titles[0] == "MODEL0 Bar table"


def test_figures_that_are_no_numbers_keep_their_product_and_are_noted():
    result = reading("catalog", "id,title,sales,price\na,Pot,5,$5\nb,Pan,lots,on request\nc,Wok,1,$7.50\n")
    assert result.value.popularity.tolist() == [5, 0, 1]
    assert values_of(result.value, "price") == {"a": ["$5"], "b": [], "c": ["$7.50"]}
    assert list(reasons(result, "note").values()) == [[3], [3]]


def test_a_stored_catalog_still_knows_its_categories_and_variants():
    stored = unpack(pack(catalog_of(WOOCOMMERCE)))
    assert stored.positions(["tee-red"]).tolist() == [0]
    assert "Pots, Pans" in live_tree(stored).tree.labels.names


@pytest.mark.parametrize(
    "header",
    [
        "ID,Nome,Categorie,Genitore,Nome dell'attributo 1,Valore dell'attributo 1",
        "ID,Naam,Categorieën,Hoofd,Naam eigenschap 1,Waarde eigenschap 1",
        "ID,Nome,Categorias,Ascendente,Nome do atributo 1,Valores do atributo 1",
        "ID,Nom,Catégories,Parent,Nom de l’attribut 1,Valeur(s) de l’attribut 1",
        "ID,Nombre,Categorías,Superior,Nombre del atributo 1,Valor(es) del atributo 1",
        "ID,Name,Kategorien,Übergeordnetes Produkt,Attribut 1 Name,Attribut 1 Wert(e)",
    ],
)
def test_woocommerce_is_read_in_the_shop_s_language(header):
    text = f'{header}\n1,Tee,"Men, Men > Tees",,Colour,"Red, Blue"\n2,Red tee,,id:1,Colour,Red\n'
    assert places_of(text) == {"1": {("Men", "Tees")}}
    assert values_of(catalog_of(text), "Colour") == {"1": ["Blue", "Red"]}


def test_magento_s_store_views_do_not_replace_the_default_wording():
    catalog = catalog_of("sku,store_view_code,name,color\nA,de,Roter Hut,Rot\nA,,Red hat,Red\n")
    assert (list(catalog.titles), values_of(catalog, "color")) == (["Red hat"], {"A": ["Red"]})


@pytest.mark.parametrize(
    "text",
    [
        "id,category\na,Men > Boots;Sale\n",
        """id,categories\na,"[['Men', 'Boots'], ['Sale']]"\n""",
        '{"id": "a", "categories": [["Men", "Boots"], ["Sale"]]}',
        '{"objectID": "a", "categories": {"lvl0": ["Men", "Sale"], "lvl1": "Men > Boots"}}',
        "id,title,image_link,product_type\na,Boot,,Men &gt; Boots|Sale\n",
    ],
)
def test_several_paths_in_one_cell(text):
    assert places_of(text) == {"a": {("Men", "Boots"), ("Sale",)}}


def test_breadcrumbs_that_are_spelled_as_records_give_their_names():
    crumbs = json.dumps([{"name": name, "url": f"https://shop.test/{name}"} for name in ("Men", "Boots")])
    assert places_of(f"id\tcategory_tree\na\t{crumbs}\n") == {"a": {("Men", "Boots")}}


def test_categories_that_differ_only_in_case_are_one():
    assert places_of("id,category\na,Men > Boots\nb,MEN > boots\n") == {
        "a": {("Men", "Boots")},
        "b": {("Men", "Boots")},
    }


def test_paths_are_found_under_an_unknown_name():
    assert places_of("id,Tuoteryhmä\na,Men > Boots\n") == {"a": {("Men", "Boots")}}


def test_metal_is_an_attribute_and_no_meta_tag():
    catalog = catalog_of("id,title,Metal,Meta title\n1,Ring,Gold,Buy a ring\n")
    assert [attribute.name for attribute in catalog.attributes] == ["Metal"]


def test_prose_is_no_list_of_values():
    sentence = "This long sentence has nothing that a shopper could ever browse by"
    assert catalog_of(f"id,title,blurb\n1,Pot,{sentence}; {sentence}\n").attributes == ()


@pytest.mark.parametrize(
    "text",
    [
        "sku,name,price\nHand tools,,\nT1,Saw,9\nT2,File,4\nNuts/Bolts,,\nB1,Hex bolt,1\n",
        "sku,name,price\n,Hand tools,\nT1,Saw,9\nT2,File,4\n\n,Nuts/Bolts,\nB1,Hex bolt,1\n",
        "name,price\nHand tools\nSaw,9\nFile,4\nNuts/Bolts\nHex bolt,1\n",
    ],
)
def test_the_headings_in_a_price_list_are_its_categories(text):
    assert catalog_of(text).titles == ["Saw", "File", "Hex bolt"]
    assert list(places_of(text).values()) == [{("Hand tools",)}, {("Hand tools",)}, {("Nuts/Bolts",)}]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("name,price\nSaw,9\nFile,\nRasp,4\nAwl,\nPlane,7\n", [3, 5]),
        ("name,price\nSaw,\nFile,3\nRasp,4\nAwl,2\nPlane,7\n", [2]),
        ("sku,name\nT1,\nT2,File\nT3,\nT4,Awl\nT5,Plane\n", [2, 4]),
    ],
)
def test_a_row_that_may_be_a_heading_or_a_bare_product_is_kept_and_noted(text, rows):
    result = reading("catalog", text)
    assert len(result.value) == 5
    assert [found for reason, found in reasons(result, "note").items() if "heading" in reason] == [rows]


def test_magento_1_rows_without_a_sku_continue_the_product_above():
    text = (
        "sku,_store,_attribute_set,_type,_category,_root_category,_product_websites,name,color,_super_products_sku\n"
        "J-R,,Top,simple,,,base,Red jacket,Red,\nJ-B,,Top,simple,,,base,Blue jacket,Blue,\n"
        "J,,Top,configurable,Men/Tops,Default Category,base,Jacket,,J-R\n"
        ',de,,,Sale,Default Category,,Jacke,,J-B\nP,,Gear,simple,"Pots, Pans",Default Category,base,Pot,,\n'
    )
    catalog = catalog_of(text)
    assert catalog.titles == ["Jacket", "Pot"]
    assert places_of(text) == {"J": {("Men", "Tops"), ("Sale",)}, "P": {("Pots, Pans",)}}
    assert values_of(catalog, "color") == {"J": ["Blue", "Red"], "P": []}


def test_vendure_rows_without_a_name_are_variants_of_the_product_above():
    catalog = catalog_of(
        "name,slug,facets,optionGroups,optionValues,sku,price,taxCategory,variantFacets\n"
        "Ring,ring,category:Rings|brand:Alder,size,6,R6,20,standard,metal:Gold\n,,,,7,R7,18,standard,metal:Steel\n"
        "Pendant,pendant,category:Necklaces|brand:Birch,,,P1,30,standard,\n"
    )
    assert (catalog.titles, catalog.origin.aliases) == (["Ring", "Pendant"], ["R6", "R7", "P1"])
    assert values_of(catalog, "metal") == {"ring": ["Gold", "Steel"], "pendant": []}
    assert values_of(catalog, "brand") == {"ring": ["Alder"], "pendant": ["Birch"]}
    assert values_of(catalog, "price") == {"ring": ["18"], "pendant": ["30"]}


def test_a_trade_mark_that_a_shop_garbled_is_the_same_value():
    catalog = catalog_of("id,title,brand\na,Case,Insignia™\nb,Cable,Insignia\x99\nc,Dock,Acme")
    assert list(catalog.attribute("brand").values) == ["Insignia™", "Acme"]


def test_a_product_without_an_id_is_not_new_once_its_namesake_has_left():
    rows = ["Oak Lamp,Red\n", "Oak Lamp,Blue\n"]
    both = set(catalog_of("title,colour\n" + "".join(rows)).ids)
    assert len(both) == 2
    for row in rows:
        assert set(catalog_of(f"title,colour\n{row}").ids) < both
