import json

import numpy as np
import pytest

from algorithms.errors import Refused
from taxonomy_app.files.reading import File, aligned_part_worths, combine_logs, read_sets, with_popularity
from tests.files import catalog_of, counts_of, reading, reasons

EXPECTED = {"red shoes": 1200, "#sale": 30}
LOGS = {
    "ga4": "# ------,\n# Shop, all users,\n# 20250101-20250131,\n\nSearch term,Event count\n"
    ",1233,Grand total\nred shoes,1200\n#sale,30\n(not set),3\n",
    "ga4 with a second table": "# ---\nSearch term,Event count\nred shoes,1200\n#sale,30\n\n# ---\nDay,Users\n0001,5\n",
    "search console": 'Top queries,Clicks,Impressions,CTR,Position\nred shoes,"1,200",9000,13%,1.2\n#sale,30,70,4%,3\n',
    "without clicks": "Top queries,Clicks,Impressions,CTR,Position\nred shoes,0,1200,0%,9\n#sale,0,30,0%,3\n",
    "compared": "Top queries,Previous 28 days Clicks,Last 28 days Clicks\nred shoes,1,1200\n#sale,2,30\n",
    "german": "Häufigste\xa0Suchanfragen;Klicks;Impressionen\nred shoes;1.200;9.000\n#sale;30;70\n",
    "unknown language": "Hakulauseke,Määrä\nred shoes,1200\n#sale,30\n",
    "compared in French": "Requêtes,3 mois précédents Clics,3 derniers mois Clics\nred shoes,1,1200\n#sale,2,30\n",
    "compared by dates": "Query,1/1/25 - 1/31/25 Clicks,1/1/24 - 1/31/24 Clicks\nred shoes,1200,1\n#sale,30,2\n",
    "a report in Turkish": "Sorgular,Tıklamalar,Gösterimler,TO\nred shoes,1200,9000,13%\n#sale,30,70,4%\n",
    "the same without clicks": "Sorgular,Tıklamalar,Gösterimler,TO\nred shoes,0,1200,0%\n#sale,0,30,0%\n",
    "ga4 in German": "# ---\nSuchbegriff,Nutzer insgesamt,Ereignisanzahl,Umsatz\nred shoes,5,1200,1\n#sale,4,30,2\n",
    "ga4 pivot": "Device,desktop,Totals\nSearch term,Event count,Event count\nred shoes,200,1200\n#sale,9,30\n",
    "days below": "# ---\nSearch Term,Searches,Exits\nred shoes,1200,1\n\n#sale,30,1\n\nDay,Searches\n1/1/25,1230\n",
    "matomo by day": json.dumps(
        {"2025-01-01": [{"label": "red shoes", "nb_visits": 1200}], "2025-01-02": [{"label": "#sale", "nb_visits": 30}]}
    ),
    "matomo": "Label,Searches,Search Results pages\nred shoes,1200,1\n#sale,30,1\nOthers,99,1\n".encode("utf-16"),
    "algolia": json.dumps({"searches": [{"search": text, "count": n, "nbHits": 7} for text, n in EXPECTED.items()]}),
    "suggestions": json.dumps([{"query": text, "popularity": n} for text, n in EXPECTED.items()]),
    "mapping": json.dumps(EXPECTED),
    "uniq -c": "   1200 red shoes\n     30 #sale\n      2 \n",
    "uniq -c, trimmed": "1200 red shoes\r\n30 #sale\r\n",
    "no header": "red shoes,1200\n#sale,30\n",
    "spellings": "query,count\nRed  Shoes,200\n#sale,30\nred shoes ,1000\nTotal,1230\n",
}


@pytest.mark.parametrize("source", LOGS)
def test_each_source_gives_its_searches_and_counts(source):
    assert counts_of(LOGS[source], "export") == EXPECTED


def test_only_the_first_number_of_a_counted_line_is_its_count():
    assert counts_of('      7 32" tv, black\n      5 pots, pans\n      2 501\n') == {
        '32" tv, black': 7,
        "pots, pans": 5,
        "501": 2,
    }


def test_searches_may_start_with_a_number():
    assert counts_of("32 inch tv\nboots\n") == {"32 inch tv": 1, "boots": 1}
    assert counts_of("32 inch tv,4\n55 inch tv,2\n") == {"32 inch tv": 4, "55 inch tv": 2}
    assert counts_of("32 inch tv\n55 inch tv\n", separator="none") == {"32 inch tv": 1, "55 inch tv": 1}


def test_odd_looking_searches_in_a_plain_list_are_kept():
    searches = ["#sale", "5.11", "+511", "@511", "pots, pans", "label", "total", '32" tv', "others"]
    assert counts_of("\n".join(searches), "list.txt") == dict.fromkeys(searches, 1)


def test_a_raw_log_without_a_header_has_no_weight():
    log = reading("queries", "2025-01-30 10:00,1432,boots\n2025-01-31 10:00,99,boots\n").value
    assert (log.texts.tolist(), log.counts.tolist(), len(log.daily.day)) == (["boots"], [2], 2)


@pytest.mark.parametrize(
    "text", ["Date,Clicks\n2025-01-31,3\n", "Top pages,Clicks\nhttps://shop.test/,3\n", "query,brand\n,Alder\n"]
)
def test_days_pages_and_other_columns_are_not_taken_for_searches(text):
    with pytest.raises(Refused, match=r"recognised as the “Search”|“query” is empty"):
        counts_of(text)


def test_judgments_that_only_number_their_searches_are_refused_with_the_fix():
    with pytest.raises(Refused, match=r"only by “query_id”\. Add a column"):
        reading("results", "id,query_id,product_id,label\n0,0,254,Exact\n")


def test_the_brand_total_is_no_row_of_totals():
    assert counts_of("query,count\noil,50\ntotal,3\n") == {"oil": 50, "total": 3}


def test_the_user_picks_the_weight_column():
    assert counts_of(LOGS["search console"], columns={"Impressions": "count"}) == {"red shoes": 9000, "#sale": 70}


def test_a_count_that_is_no_number_is_skipped_with_its_row_and_text():
    result = reading("queries", "query,count\na,3\nb,1.2K\nc,4\n")
    assert reasons(result, "skipped") == {"Its “count” is “1.2K”, which is not a count.": [3]}
    with pytest.raises(Refused, match="Row 2: Its “count” is “many”"):
        counts_of("query,count\na,many\n")


def test_a_number_that_could_be_read_both_ways_is_noted_and_can_be_settled():
    text = "query,count\na,1.200\n"
    assert "was read as a mark of thousands" in reading("queries", text).account.entries[0].reason
    assert (counts_of(text), counts_of(text, decimal=".")) == ({"a": 1200}, {"a": 1.2})


@pytest.mark.parametrize(
    "day",
    [
        "2025-01-31",
        "2025-01-31T23:10:00Z",
        "20250131",
        "31/01/2025",
        "1/31/25 9:05 PM",
        "31.01.2025",
        "Jan 31, 2025",
        "31-Jan-25",
        "45688",
        "1738324800",
    ],
)
def test_a_raw_log_is_counted_per_day(day):
    log = reading("queries", f'timestamp,millis,query\n"{day}",7,boots\n"{day}",8,Boots\n').value
    assert (log.counts.tolist(), log.daily.count.tolist(), str(log.daily.day[0])) == ([2], [2], "2025-01-31")


def test_dates_that_could_be_read_both_ways_need_a_choice():
    text = "query,date\nboots,01/02/2025\n"
    with pytest.raises(Refused, match="Row 2: “01/02/2025”"):
        counts_of(text)
    assert str(reading("queries", text, date_order="month-first").value.daily.day[0]) == "2025-01-02"


def test_logs_add_up():
    texts = ("query,count,date\nBoots,1,2025-01-01\nhats,2,2025-01-01\n", "query,count,date\nboots,5,2025-01-02\n")
    log = combine_logs([reading("queries", text).value for text in texts])
    assert (log.texts.tolist(), log.counts.tolist()) == (["boots", "hats"], [6, 2])
    assert (log.daily.search.tolist(), log.daily.count.tolist()) == ([0, 0, 1], [1, 5, 2])


def test_a_log_without_dates_leaves_the_days_of_the_others():
    logs = [reading("queries", text).value for text in ("hats\n", "query,date\nboots,2025-01-02\n")]
    assert combine_logs(logs).daily.search.tolist() == [1]


@pytest.mark.parametrize(
    ("text", "kind", "relevance"),
    [
        ("query,docid,rating\nboots,A,3\nBoots,A,2\nboots,B,1\nboots,C,\n", "rating", [2.5, 1]),
        ("query,product_id,label\nboots,A,Exact\nboots,B,Irrelevant\n", "rating", [3, 0]),
        ("query,docid,first_rating,final_rating\nboots,A,1,3\nboots,B,1,0\n", "rating", [3, 0]),
        ("query,sku,position\nboots,A,4\nboots,A,1\nboots,B,2\n", "rank", [-1, -2]),
        ("query,sku,clicks\nboots,A,4\nboots,A,1\nboots,B,2\n", "clicks", [5, 2]),
        ("query,sku\nboots,A\nboots,A\nboots,B\n", "clicks", [2, 1]),
    ],
)
def test_results_keep_their_measure(text, kind, relevance):
    results = reading("results", text).value
    assert results.product_ids[results.products[0]].tolist() == ["A", "B"]
    assert (results.relevance_kind, results.relevance.tolist()) == (kind, relevance)


def test_judgments_are_catalog_searches_and_results_in_one():
    text = (
        "id,product_uid,product_title,search_term,relevance\n2,70,Angle,bracket,3\n3,70,Angle,angle,2\n9,71,L,angle,1\n"
    )
    catalog = reading("catalog", text)
    assert (catalog.value.ids, catalog.value.attributes, catalog.also) == (["70", "71"], (), ("results",))
    assert (reading("results", text).records, reading("results", text).also) == (3, ("catalog",))
    assert counts_of(text) == {"bracket": 1, "angle": 1}


def test_the_authors_json_is_results_or_sets_as_given():
    text = '{"Shirt": [["a", 7], 2.5], "shirt": [["b"]], "none": [[], 3]}'
    results = reading("results", text, "a.json").value
    assert (results.counts.tolist(), results.products.sizes.tolist()) == ([3.5, 3], [3, 0])
    sets, ids = read_sets(File("a.json", text.encode()))
    found = zip(sets.texts, sets.products, sets.weights, strict=True)
    assert {search: ([ids[product] for product in row], weight) for search, row, weight in found} == {
        "Shirt": (["a", "7"], 2.5),
        "shirt": (["b"], 1),
        "none": ([], 3),
    }
    with pytest.raises(Refused, match="weight of “a”"):
        read_sets(File("a.json", b'{"a": [["b"], -1]}'))


def test_popularity_joins_by_id_or_variant():
    catalog = catalog_of("id,sku,title\n1,A,Pot\n2,B,Pan\n3,C,Wok\n")
    joined, unknown = with_popularity(catalog, reading("popularity", "sku,units\nA,2\n2,5\nA,1\nZ,9\n").value)
    assert (joined.popularity.tolist(), unknown) == ([3, 5, 0], 1)
    with pytest.raises(Refused, match="“Z”"):
        with_popularity(catalog, reading("popularity", "sku,units\nZ,9\n").value)


def test_part_worths_are_spelled_as_the_catalog_spells_them():
    worths = reading("part-worths", "Attribute;Level;Utility\nBRAND;sears;2,4\nprice;50.00;1\nnew;x;0\n").value
    catalog = catalog_of("id,brand,price\na,Sears,50\n")
    assert aligned_part_worths(worths, catalog) == {"brand": {"Sears": 2.4}, "price": {"50": 1}, "new": {"x": 0}}


def test_ratings_are_a_profile_per_row():
    ratings = reading("ratings", "id,brand,rating\nS1,Sears,5.2\nS1,Sears,4\nS2,Alder,\n").value
    assert np.array_equal(ratings.ratings, [5.2, 4])
    assert [(attribute.name, attribute.values) for attribute in ratings.profiles.attributes] == [("brand", ["Sears"])]
