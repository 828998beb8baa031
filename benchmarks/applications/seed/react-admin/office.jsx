// A back office in react-admin's stock components, with their default behaviour.
import { Card, CardContent, CardHeader } from "@mui/material";
import simpleRestProvider from "ra-data-simple-rest";
import {
  Admin, BooleanField, BooleanInput, Create, Datagrid, DateField, DateInput, Edit, EmailField, List, NumberField,
  NumberInput, ReferenceField, ReferenceInput, ReferenceManyField, Resource, SearchInput, SelectInput, Show, SimpleForm,
  SimpleShowLayout, TabbedForm, TextField, TextInput, email, localStorageStore, minValue, required,
} from "react-admin";
import { createRoot } from "react-dom/client";

import { bookings, courses, rooms, trainers } from "./training.jsx";

const choices = (...names) => names.map((name) => ({ id: name, name }));
const segments = choices("Retail", "Wholesale", "Public sector");
const categories = choices("Furniture", "Lighting", "Paper", "Printing", "Stationery");
const statuses = choices("Draft", "Sent", "Paid", "Cancelled");
const euros = { style: "currency", currency: "EUR" };
const search = <SearchInput source="q" alwaysOn />;

const Dashboard = () => (
  <Card sx={{ mt: 2 }}>
    <CardHeader title="Larkfield Office Supplies" />
    <CardContent>Welcome to the back office.</CardContent>
  </Card>
);

const CustomerList = () => (
  <List filters={[search, <TextInput source="city" />, <SelectInput source="segment" choices={segments} />]}>
    <Datagrid>
      <TextField source="name" />
      <TextField source="contact" />
      <TextField source="city" />
      <TextField source="segment" />
      <BooleanField source="newsletter" />
    </Datagrid>
  </List>
);

const CustomerShow = () => (
  <Show>
    <SimpleShowLayout>
      <TextField source="name" />
      <TextField source="contact" />
      <EmailField source="email" />
      <TextField source="phone" />
      <TextField source="city" />
      <TextField source="segment" />
      <BooleanField source="newsletter" />
      <TextField source="notes" />
      <ReferenceManyField label="Invoices" reference="invoices" target="customer_id">
        <Datagrid bulkActionButtons={false}>
          <TextField source="number" />
          <NumberField source="amount" options={euros} />
          <TextField source="status" />
        </Datagrid>
      </ReferenceManyField>
    </SimpleShowLayout>
  </Show>
);

const customerForm = (
  <TabbedForm>
    <TabbedForm.Tab label="Identity">
      <TextInput source="name" validate={required()} />
      <TextInput source="contact" />
      <TextInput source="email" validate={email()} />
      <TextInput source="phone" />
      <TextInput source="city" />
    </TabbedForm.Tab>
    <TabbedForm.Tab label="Account">
      <SelectInput source="segment" choices={segments} />
      <BooleanInput source="newsletter" />
      <TextInput source="notes" multiline />
    </TabbedForm.Tab>
  </TabbedForm>
);

const ProductList = () => (
  <List filters={[search, <SelectInput source="category" choices={categories} />, <BooleanInput source="discontinued" />]}>
    <Datagrid>
      <TextField source="name" />
      <TextField source="reference" />
      <TextField source="category" />
      <NumberField source="price" options={euros} />
      <NumberField source="stock" />
      <BooleanField source="discontinued" />
    </Datagrid>
  </List>
);

const productForm = (
  <SimpleForm>
    <TextInput source="name" validate={required()} />
    <TextInput source="reference" />
    <SelectInput source="category" choices={categories} />
    <NumberInput source="price" validate={[required(), minValue(0)]} />
    <NumberInput source="stock" validate={minValue(0)} />
    <BooleanInput source="discontinued" />
    <TextInput source="description" multiline />
  </SimpleForm>
);

const customerInput = <ReferenceInput source="customer_id" reference="customers" />;

const InvoiceList = () => (
  <List filters={[search, customerInput, <SelectInput source="status" choices={statuses} />]}>
    <Datagrid>
      <TextField source="number" />
      <ReferenceField source="customer_id" reference="customers" />
      <DateField source="due_date" />
      <NumberField source="amount" options={euros} />
      <TextField source="status" />
    </Datagrid>
  </List>
);

const invoiceForm = (
  <SimpleForm>
    <TextInput source="number" validate={required()} />
    {customerInput}
    <DateInput source="due_date" />
    <NumberInput source="amount" validate={required()} />
    <SelectInput source="status" choices={statuses} defaultValue="Draft" validate={required()} />
    <TextInput source="notes" multiline />
  </SimpleForm>
);

const pagesOf = (form) => ({ edit: <Edit>{form}</Edit>, create: <Create>{form}</Create> });
const root = document.getElementById("root");

// The store forgets the lists' filters when its version changes, which it does at each reset.
createRoot(root).render(
  <Admin
    dataProvider={simpleRestProvider("/api")}
    store={localStorageStore(root.dataset.version)}
    dashboard={Dashboard}
    disableTelemetry
  >
    <Resource name="customers" list={CustomerList} show={CustomerShow} {...pagesOf(customerForm)} />
    <Resource name="products" list={ProductList} {...pagesOf(productForm)} />
    <Resource name="invoices" list={InvoiceList} recordRepresentation="number" {...pagesOf(invoiceForm)} />
    <Resource name="courses" {...courses} />
    <Resource name="bookings" {...bookings} />
    <Resource name="trainers" {...trainers} />
    <Resource name="rooms" {...rooms} />
  </Admin>,
);
